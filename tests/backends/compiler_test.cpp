#include "tilesweep/kernels/backends/compiler.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "backends/probe.hpp"
#include "cli_support/temp_folder.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Its "code" is the program that it was given.
struct CountingToolchain final : Toolchain {
  explicit CountingToolchain(std::atomic<int>& count) : count(count) {}
  Binary compile(const std::string& source, std::span<const EmbeddedFile> /*headers*/) const override {
    ++count;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return {source + '\0' + version, "the log"};
  }
  KernelResources resources(const Binary& /*binary*/, std::string_view /*entry*/) const override {
    return {};
  }
  std::atomic<int>& count;
};

class kernel_cache : public testing::Test {
 protected:
  Compiler compiler(const char* architecture = "sm_90", const char* version = "1",
                    const char* option = "-a") {
    auto toolchain = std::make_unique<CountingToolchain>(compilations);
    toolchain->version = version;
    toolchain->options = {option};
    return {architecture, std::move(toolchain), cache};
  }

  test::TempFolder folder;
  fs::path cache = folder.path();
  std::atomic<int> compilations = 0;
  const KernelSpec spec = probe_kernel("probe_reverse");
};

TEST_F(kernel_cache, a_later_process_reads_what_was_compiled) {
  const auto first = compiler().compile(spec);
  const auto second = compiler().compile(spec);
  EXPECT_EQ(compilations, 1);
  EXPECT_EQ(second->code, first->code);
  EXPECT_EQ(second->log, "the log");
}

TEST_F(kernel_cache, all_that_shapes_a_binary_is_in_its_key) {
  KernelSpec narrow = spec;
  narrow.max_units = 64;
  KernelSpec capped = spec;
  capped.min_cubes = 2;
  for (const KernelSpec& each : {spec, narrow, capped, probe_kernel("probe_reverse", 1)})
    compiler().compile(each);
  compiler("sm_80").compile(spec);
  compiler("sm_90", "2").compile(spec);
  compiler("sm_90", "1", "-b").compile(spec);
  EXPECT_EQ(compilations, 7);
}

TEST(device_source, its_digest_covers_the_text_of_what_it_includes) {
  static constexpr EmbeddedFile files[] = {{"digest/a.cuh", "#include \"tilesweep/digest/b.cuh\"\n"},
                                           {"digest/b.cuh", "#include \"tilesweep/digest/c.cuh\"\n"},
                                           {"digest/c.cuh", "#include \"tilesweep/digest/b.cuh\"\n"},
                                           {"digest/unused.cuh", ""}};
  add_device_sources(files);
  const DeviceSource& source = find_device_source("digest/a.cuh");
  std::string digest;
  for (int i = 0; i < 3; ++i) digest = digest_of(digest.append(digest_of(files[i].text)));
  EXPECT_EQ(source.files.size(), 3);
  EXPECT_EQ(source.digest, digest);
  EXPECT_THROW(find_device_source("digest/absent.cuh"), CompileError);
}

TEST_F(kernel_cache, threads_that_want_one_kernel_compile_it_once) {
  Compiler shared = compiler();
  std::vector<std::jthread> threads(8);
  for (auto& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(shared.compile(spec)->log, "the log"); });
  threads.clear();
  EXPECT_EQ(compilations, 1);
}

TEST_F(kernel_cache, a_damaged_entry_is_compiled_again_and_replaced) {
  const std::string code = compiler().compile(spec)->code;
  fs::path entry;
  for (const auto& file : fs::recursive_directory_iterator(cache)) entry = file;
  const std::string whole = read_file(entry);
  for (const std::string& damaged :
       {std::string(), whole.substr(0, 20), whole.substr(0, whole.size() - 1),
        whole.substr(0, whole.size() - 1) + "?", std::string(whole.size(), '\0')}) {
    write_file_atomically(entry, damaged, Durability::unsynced);
    EXPECT_EQ(compiler().compile(spec)->code, code);
    EXPECT_EQ(read_file(entry), whole);
  }
  EXPECT_EQ(compilations, 6);
}

TEST_F(kernel_cache, a_folder_that_cannot_be_written_costs_one_compilation_in_each_process) {
  cache = folder.write("a file", "");
  Compiler own = compiler();
  EXPECT_EQ(own.compile(spec)->code, own.compile(spec)->code);
  EXPECT_EQ(compilations, 1);
  EXPECT_FALSE(own.is_on_disk(spec));
}

TEST_F(kernel_cache, a_machine_with_no_compiler_uses_what_is_there_and_explains_what_is_not) {
  const std::string code = compiler().compile(spec)->code;
  Compiler absent("sm_90", Refusal{"no compiler here"}, cache);
  EXPECT_EQ(absent.compile(spec)->code, code);
  EXPECT_THAT([&] { absent.compile(probe_kernel("probe_reverse", 1)); },
              ThrowsMessage<Unavailable>(HasSubstr("no compiler here")));
}

TEST(compiler, an_architecture_that_is_no_vendors_is_bad_input) {
  for (const char* name : {"", "sm_", "sm_90a", "sm_99999999999", "gfx90a:xnack-", "gfx../..", "x86_64"}) {
    EXPECT_THROW(find_toolchain(name), InputError) << name;
  }
}

TEST(compiler, planes_are_64_wide_before_gfx1000_only) {
  for (const char* name : {"gfx906", "gfx90a", "gfx942", "gfx950"})
    EXPECT_EQ(plane_size_of(name), 64) << name;
  for (const char* name : {"gfx1030", "gfx1100", "sm_90", "sm_100"})
    EXPECT_EQ(plane_size_of(name), 32) << name;
}

class vendor_compiler : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (compiler.missing() != nullptr) GTEST_SKIP() << compiler.missing()->reason;
  }
  Compiler compiler{GetParam(), {}};
};

TEST_P(vendor_compiler, reports_spills_where_registers_run_out_and_only_there) {
  const KernelResources few = compiler.resources(probe_kernel("probe_hoard", 0, 20));
  EXPECT_GT(few.registers, 20);
  EXPECT_EQ(few.spilled_bytes, 0);
  EXPECT_EQ(few.stack_bytes, 0);

  KernelSpec greedy = probe_kernel("probe_hoard", 0, 160);
  greedy.max_units = 1024;
  greedy.min_cubes = 2;
  const KernelResources many = compiler.resources(greedy);
  EXPECT_GT(many.spilled_bytes, 0);
  EXPECT_GT(many.stack_bytes, 0);
  EXPECT_EQ(compiler.resources(probe_kernel("probe_reverse", 0, 20)).stack_bytes, 0);
}

TEST_P(vendor_compiler, a_rejection_names_the_file) {
  EXPECT_THAT([&] { compiler.compile(probe_kernel("probe_hoard", 0, -5)); },
              ThrowsMessage<CompileError>(HasSubstr("probe.cuh")));
}

INSTANTIATE_TEST_SUITE_P(each, vendor_compiler,
                         testing::Values("sm_75", "sm_90", "gfx90a", "gfx1030", "gfx942", "gfx1100"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace tilesweep
