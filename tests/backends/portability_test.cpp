// Every operation's kernels, compiled for GPUs that need not be present.
#include <gmock/gmock.h>

#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/kernels/backends/gpu_timer.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"
#include "tilesweep/kernels/harness/probes.hpp"
#include "tilesweep/kernels/harness/stream.hpp"
#include "tilesweep/tuner/check/samples.hpp"
#include "tilesweep/tuner/measure/verify.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

/// Compiles what is loaded, and launches nothing.
class CompilingDevice final : public CpuDevice {
 public:
  explicit CompilingDevice(std::string_view architecture)
      : CpuDevice({.hardware = typical_hardware(architecture)}), compiler(architecture, {}) {}

  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    EXPECT_THAT(compiler.compile(spec)->code, testing::HasSubstr(std::string(spec.entry)));
    ++loads;
    return CpuDevice::load({.host = [](const void*, std::int64_t) {}});
  }

  Compiler compiler;
  int loads = 0;
};

class portable : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (const Refusal* missing = device.compiler.missing()) GTEST_SKIP() << missing->reason;
  }

  /// Each sample in two of its six types and layouts, by turns. TILESWEEP_TEST_ALL asks for all.
  static std::vector<Problem> problems_of(const Operation& operation) {
    std::vector<Problem> problems;
    std::size_t index = 0;
    for (const Problem& problem : sample_problems(operation)) {
      if (is_thorough || index % 3 == index / 6 % 3) problems.push_back(problem);
      ++index;
    }
    return problems;
  }

  std::vector<KernelSpec> kernels_of(const Problem& problem, const Blueprint& blueprint) const {
    const auto resolved = operation_of(problem).resolve(problem, blueprint, device.hardware(), {});
    if (resolved.index() == 0) return std::get<0>(resolved)->kernels();
    ADD_FAILURE() << "refused: " << std::get<Refusal>(resolved).reason;
    return {};
  }

  static inline const bool is_thorough = std::getenv("TILESWEEP_TEST_ALL") != nullptr;
  CompilingDevice device{GetParam()};
};

class amd_intents : public portable {};

TEST_P(amd_intents, spill_no_registers) {
  for (const RegisteredOperation& entry : operations()) {
    for (const Problem& problem : problems_of(entry.operation)) {
      for (const Intent intent : {Intent::throughput, Intent::latency}) {
        const Blueprint blueprint = entry.intent(intent, problem, device.hardware());
        SCOPED_TRACE(problem.text() + " with " + blueprint.text());
        for (const KernelSpec& spec : kernels_of(problem, blueprint)) {
          EXPECT_EQ(device.compiler.resources(spec).spilled_bytes, 0) << spec.entry;
        }
      }
    }
  }
}

TEST_P(portable, a_spread_of_each_space_compiles) {
  unsigned seed = 0;
  for (const RegisteredOperation& entry : operations()) {
    for (const Problem& problem : problems_of(entry.operation)) {
      const auto space = entry.operation.space(problem, device.hardware());
      ASSERT_FALSE(space.empty()) << problem.text();
      for (const Blueprint& blueprint : spread_of(space, is_thorough ? 3 : 1, ++seed)) {
        SCOPED_TRACE(problem.text() + " with " + blueprint.text());
        for (const KernelSpec& spec : kernels_of(problem, blueprint)) EXPECT_NO_THROW(device.load(spec));
      }
    }
  }
}

TEST_P(portable, references_and_the_harness_compile) {
  device.load(gate_kernel());
  empty_probe(device);
  waiting_probe(device, std::chrono::microseconds(1));
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) arithmetic_probe(device, dtype);
  for (int variant = 0; variant < StreamKernel::variants(); ++variant) StreamKernel(device, variant);
  for (const RegisteredOperation& entry : operations()) {
    const int before = device.loads;
    const Verifier verifier(device, entry.operation, sample_problems(entry.operation).front());
    EXPECT_GT(device.loads, before);
  }
}

INSTANTIATE_TEST_SUITE_P(each, amd_intents, testing::Values("gfx90a", "gfx1030", "gfx942", "gfx1100"),
                         [](const auto& info) { return info.param; });
INSTANTIATE_TEST_SUITE_P(each, portable, testing::Values("sm_90", "gfx90a", "gfx1030", "gfx942", "gfx1100"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace tilesweep
