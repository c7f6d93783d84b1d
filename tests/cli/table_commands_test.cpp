#include <gmock/gmock.h>

#include "cli_support/run_command.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/db/writer.hpp"
#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"
#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tilesweep.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

Problem upsample(std::int64_t c) { return ResizeProblem{.c = c, .in = {16, 16}, .out = {32, 32}}; }
std::string with_rows(std::int64_t rows) { return Record::of(ResizeBlueprint{.rows = rows}).text(); }

db::RunSpec spec_for(const std::string& model) {
  db::RunSpec spec{.hardware = typical_hardware("sm_90"), .search = "exhaustive"};
  spec.hardware.model = model;
  spec.kernel_hashes["resize"] = find_operation("resize").operation.kernel_hash();
  return spec;
}

class emit : public ::testing::Test {
 protected:
  /// A run of twelve problems, in which `rows` is twice as fast as one row.
  void record(const db::RunSpec& spec, std::int64_t rows, bool complete = true,
              const std::string& more_keys = "") {
    db::Writer writer(database, spec, {.planned_problems = 12});
    const db::PartId part = writer.add_part({.ceilings = {1, 1000, 1000}});
    const auto took = [](double us) {
      return Measurement{.samples_ns = {1}, .time_us = us, .finalist = true};
    };
    for (int c = 1; c <= 12; ++c) {
      writer.append(part, upsample(c), {{with_rows(1), took(20)}, {with_rows(rows) + more_keys, took(10)}});
      writer.finish(part, upsample(c), {});
    }
    writer.close(complete);
  }

  Finished run(const Strings& more = {}) {
    Strings arguments{"emit", "--db", database, "--output", table};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_tilesweep(arguments);
  }

  void expect_refused(const std::string& cause, const Strings& more = {}) {
    const Finished finished = run(more);
    EXPECT_EQ(finished.exit_code, 2) << finished;
    EXPECT_THAT(finished.err, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(table));
  }

  std::string pick(const std::string& model) {
    return select(upsample(3), Strategy::table, spec_for(model).hardware, load_table(table)).blueprint.text();
  }

  TempFolder folder;
  std::string database = folder / "results.db";
  std::string table = folder / "table.hpp";
};

TEST_F(emit, takes_each_models_latest_complete_run_unless_told_otherwise) {
  record(spec_for("one"), 2);
  record(spec_for("one"), 4);
  record(spec_for("one"), 8, false);
  record(spec_for("two"), 16);
  EXPECT_THAT(run().out, AllOf(HasSubstr("resize on one: 12 entries"), HasSubstr("cross-validation")));
  EXPECT_EQ(pick("one"), with_rows(4));
  EXPECT_EQ(pick("two"), with_rows(16));
  EXPECT_THAT(run({"--run", "1"}).out, AllOf(HasSubstr("changed"), HasSubstr("resize on two: removed")));
  EXPECT_EQ(pick("one"), with_rows(2));
}

TEST_F(emit, same_data_gives_the_same_bytes) {
  record(spec_for("one"), 2);
  run();
  const std::string first = read_file(table);
  std::filesystem::remove(table);
  record(spec_for("one"), 2);
  run();
  EXPECT_EQ(read_file(table), first);
}

TEST_F(emit, check_writes_nothing_and_exits_with_1_if_the_file_would_change) {
  record(spec_for("one"), 2);
  EXPECT_EQ(run({"--check"}).exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(table));
  run();
  EXPECT_EQ(run({"--check"}).exit_code, 0);
  record(spec_for("one"), 4);
  EXPECT_EQ(run({"--check"}).exit_code, 1);
  EXPECT_EQ(pick("one"), with_rows(2));
}

TEST_F(emit, refuses_to_mix_kernel_versions_or_cache_modes) {
  record(spec_for("one"), 2);
  db::RunSpec older = spec_for("two");
  older.kernel_hashes["resize"] = "older";
  record(older, 2);
  db::RunSpec warm = spec_for("three");
  warm.cache = CacheMode::warm;
  record(warm, 2);
  expect_refused("kernel version older", {"--run", "1", "--run", "2"});
  expect_refused("cache mode warm", {"--run", "1", "--run", "3"});
}

TEST_F(emit, refuses_a_database_with_nothing_to_offer) {
  expect_refused("results.db");
  record(spec_for("one"), 2, false);
  expect_refused("no complete sweep");
  expect_refused("7", {"--run", "7"});
}

TEST_F(emit, refuses_winners_that_this_build_cannot_read) {
  record(spec_for("one"), 2, true, " warp_speed=9");
  expect_refused("warp_speed");
}

TEST_F(emit, never_overwrites_a_file_that_is_no_table) {
  record(spec_for("one"), 2);
  folder.write("table.hpp", "int precious;\n");
  EXPECT_EQ(run().exit_code, 2);
  EXPECT_EQ(read_file(table), "int precious;\n");
}

TEST_F(emit, header_compiles_alone_as_constants_whatever_the_device_is_called) {
  record(spec_for("a \"b\" ?\?/ \xc3\xa9\n#error\\"), 2);
  run();
  const std::string program = folder.write("use.cpp", R"(#include "table.hpp"
    constexpr auto& section = tilesweep_table::table.data[0];
    static_assert(section.entries.size == 12 && section.entries.data[0].time_us == 10 && section.tree.size == 1);
    static_assert(section.device[2] == '"' && section.device[12] == '\n' && section.device[19] == '\\');)");
  const Finished compiler =
      Process({"c++", "-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", program})
          .wait();
  EXPECT_EQ(compiler.exit_code, 0) << compiler;
}

TEST_F(emit, table_check_tells_when_the_kernels_have_changed) {
  db::RunSpec spec = spec_for("one");
  record(spec, 2);
  EXPECT_THAT(run().out, Not(HasSubstr("stale")));
  EXPECT_EQ(run_tilesweep({"table", table, "--check"}).exit_code, 0);
  spec.kernel_hashes["resize"] = "older";
  record(spec, 2);
  EXPECT_THAT(run().out, HasSubstr("stale"));
  EXPECT_EQ(run_tilesweep({"table", table, "--check"}).exit_code, 1);
}

TEST_F(emit, precompiled_folder_serves_the_tables_picks_with_no_compiler) {
  if (Compiler("sm_90").missing() != nullptr) GTEST_SKIP() << "no NVRTC";
  record(spec_for("one"), 4);
  run();
  const std::string grid =
      folder.write("grid.toml", "[[problems]]\nop='resize'\nc=[3,40]\nin=16\nout=32\nmode='bilinear'\n");
  const auto precompile = [&](const std::string& architecture, const std::string& output) {
    return run_tilesweep({"precompile", grid, "--arch", architecture, "--output", output, "--table", table});
  };
  EXPECT_EQ(precompile("sm_9", folder / "kernels").exit_code, 2);
  EXPECT_EQ(precompile("sm_90", grid).exit_code, 2);
  ASSERT_EQ(precompile("sm_90", folder / "kernels").exit_code, 0);

  Compiler server("sm_90", Refusal{"no compiler here"}, folder / "kernels");
  const Hardware hardware = spec_for("one").hardware;
  for (const Problem& problem : {upsample(3), upsample(40)}) {
    const Blueprint blueprint = select(problem, Strategy::table, hardware, load_table(table)).blueprint;
    for (const Alignment alignment : {Alignment::vector, Alignment::element}) {
      const auto recipe = operation_of(problem).resolve(problem, blueprint, hardware, {alignment});
      for (const KernelSpec& spec : std::get<0>(recipe)->kernels())
        EXPECT_FALSE(server.compile(spec)->code.empty());
    }
  }
}

TEST(precompile, sweep_compiles_the_blueprints_of_the_grid) {
  if (Compiler("sm_90").missing() != nullptr) GTEST_SKIP() << "no NVRTC";
  const TempFolder folder;
  const std::string grid = folder.write("grid.toml",
                                        "[[problems]]\nop='resize'\nc=3\nin=16\nout=32\nmode='bilinear'\n["
                                        "blueprints.resize]\ncols=[3,5,9999]\n");
  ASSERT_EQ(run_tilesweep({"precompile", grid, "--arch", "sm_90", "--output", folder / "kernels", "--sweep"})
                .exit_code,
            0);
  Compiler node("sm_90", Refusal{"no compiler here"}, folder / "kernels");
  const auto is_there = [&](const char* words) {
    const Operation& operation = operation_of(upsample(3));
    const auto recipe =
        operation.resolve(upsample(3), Blueprint(operation.blueprint_schema(), split_words(words)),
                          typical_hardware("sm_90"), {});
    return node.is_on_disk(std::get<0>(recipe)->kernels().front());
  };
  EXPECT_TRUE(is_there("cols=3"));
  EXPECT_TRUE(is_there("cols=5"));
  EXPECT_FALSE(is_there("cols=7"));
}

TEST(problem_log, is_a_grid) {
  const TempFolder folder;
  setenv("TILESWEEP_PROBLEM_LOG", (folder / "used.toml").c_str(), 1);
  const Plan plan(upsample(1), {.device = "cpu"});
  unsetenv("TILESWEEP_PROBLEM_LOG");
  std::vector<float> input(16 * 16), output(32 * 32);
  plan.launch({input.data()}, output.data());
  const sweeps::Grid grid = sweeps::read_grid(folder / "used.toml");
  EXPECT_EQ(grid.problem(grid.problems.at(0), 0).text(), upsample(1).text());
}

}  // namespace
}  // namespace tilesweep::test
