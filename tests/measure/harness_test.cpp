#include <gmock/gmock.h>

#include <algorithm>

#include "measure/saboteur.hpp"
#include "support/emulator.hpp"
#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/harness/check.hpp"
#include "tilesweep/kernels/harness/probes.hpp"
#include "tilesweep/kernels/harness/stream.hpp"

namespace tilesweep::testing {
namespace {

/// No 16 bytes that the kernel writes are all zero, and no last byte is.
void expect_exact_writes(Device& device, int variant, std::int64_t read, std::int64_t written) {
  const Buffer in = device.copy_of(std::vector<char>(read, 1));
  std::vector<char> bytes(written + 64);
  const Buffer out = device.copy_of(bytes);
  StreamKernel(device, variant).launch(in.get(), read, out.get(), written, device.stream());
  device.download(bytes.data(), out.get(), bytes.size());
  const auto zeros = [&](std::int64_t at, std::int64_t count) {
    return std::count(&bytes[at], &bytes[at] + count, 0);
  };
  for (std::int64_t at = 0; at + 16 <= written; at += 16) ASSERT_LT(zeros(at, 16), 16) << at;
  EXPECT_EQ(zeros(written - written % 16, written % 16), 0);
  EXPECT_EQ(zeros(written, 64), 64);
}

/// The kernel writes its sink only where a unit reads one rare word, which shows that the word was read.
struct SinkSpy : CpuDevice {
  explicit SinkSpy(Device& real) : CpuDevice(real.info()), real(real) {}
  Buffer allocate(std::size_t /*bytes*/) override {
    return sink = real.copy_of(std::vector<std::uint32_t>{0});
  }
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override { return real.load(spec); }
  Device& real;
  Buffer sink;
};

bool reads_word(Device& device, int variant, std::int64_t read, std::int64_t written, std::int64_t index) {
  std::vector<std::uint32_t> words(read / 4 + 4);
  words[index] = StreamKernel::rare_word;
  const Buffer in = device.copy_of(words), out = device.allocate(written);
  SinkSpy spy(device);
  StreamKernel(spy, variant).launch(in.get(), read, out.get(), written, device.stream());
  std::uint32_t sunk = 0;
  device.download(&sunk, spy.sink.get(), sizeof sunk);
  return sunk != 0;
}

void expect_exact_traffic(Device& device) {
  for (int variant = 0; variant < StreamKernel::variants(); ++variant) {
    SCOPED_TRACE(variant);
    for (const auto& [read, written] : {std::pair{0, 33'000}, {70'001, 4099}, {700, 66'666}, {5, 3}}) {
      expect_exact_writes(device, variant, read, written);
    }
    for (const int index : {0, 5003, 9999}) EXPECT_TRUE(reads_word(device, variant, 40'000, 50'000, index));
    EXPECT_FALSE(reads_word(device, variant, 40'000, 50'000, 10'000));
  }
}

class stream_kernel : public OnDevice {};
ON_CPU_AND_GPU(stream_kernel);

TEST_P(stream_kernel, moves_exactly_its_bytes) { expect_exact_traffic(*device); }

TEST(emulated_stream_kernel, moves_exactly_its_bytes) {
  Emulator device(nvidia_limits());
  expect_exact_traffic(device);
}

/// Compiles what is loaded, for a GPU that need not be there.
struct CompilingDevice : CpuDevice {
  explicit CompilingDevice(const char* architecture) : compiler(architecture, {}) {}
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    EXPECT_FALSE(compiler.compile(spec)->code.empty());
    return nullptr;
  }
  Compiler compiler;
};

class harness_source : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(each, harness_source, ::testing::Values("sm_75", "sm_90", "gfx90a"));

TEST_P(harness_source, compiles) {
  CompilingDevice device(GetParam());
  if (const Refusal* missing = device.compiler.missing()) GTEST_SKIP() << missing->reason;
  for (const KernelSpec& spec : CheckKernels::specs()) device.load(spec);
  device.load(StreamKernel::spec(0));
  device.load(StreamKernel::spec(StreamKernel::variants() - 1));
  waiting_probe(device, {});
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) arithmetic_probe(device, dtype);
}

}  // namespace
}  // namespace tilesweep::testing
