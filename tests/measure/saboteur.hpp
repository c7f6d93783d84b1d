// An operation that is a real one, but goes wrong in the way that its blueprint names.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <map>

#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::testing {

enum class Fault {
  none,
  wrong_value,
  unwritten,
  nan,
  before_output,
  after_output,
  input_guard_copied,
  input_written,
  after_workspace,
  stale_workspace,
  unresolvable,
  unloadable,
  uncompilable,
  huge_workspace
};
inline constexpr std::array<std::string_view, 14> fault_names{"none",
                                                              "wrong_value",
                                                              "unwritten",
                                                              "nan",
                                                              "before_output",
                                                              "after_output",
                                                              "input_guard_copied",
                                                              "input_written",
                                                              "after_workspace",
                                                              "stale_workspace",
                                                              "unresolvable",
                                                              "unloadable",
                                                              "uncompilable",
                                                              "huge_workspace"};
constexpr std::span<const std::string_view> choice_names(Fault) { return fault_names; }

struct Sabotage {
  Fault fault = Fault::none;
  /// Added to each launch.
  std::int64_t delay_us = 0;
  /// Added to the last element by `wrong_value`, in millionths.
  std::int64_t error = 20'000;
  /// Changes nothing, so that blueprints which differ only here are aliases.
  std::int64_t spelling = 0;

  static void fields(auto& self, auto&& key) {
    key("fault", self.fault);
    key("delay_us", self.delay_us, {.least = 0});
    key("error", self.error);
    key("spelling", self.spelling, {.least = 0});
  }
};

inline Blueprint blueprint(const Sabotage& sabotage) { return Record::of(sabotage); }

class Saboteur final : public Operation {
 public:
  /// How often each blueprint was loaded.
  mutable std::map<Blueprint, int> loads;

  const ProblemType& problem_type() const override { return real_.problem_type(); }
  const Schema& blueprint_schema() const override { return schema_of<Sabotage>(); }
  std::string kernel_hash() const override { return real_.kernel_hash(); }
  std::vector<Blueprint> space(const Problem&, const Hardware&) const override { return {}; }
  OrRefusal<std::unique_ptr<Recipe>> resolve(const Problem& problem, const Blueprint& blueprint,
                                             const Hardware& hardware,
                                             const Conditions& conditions) const override;
  void reference(Device& device, const Problem& problem, const void* const* inputs,
                 double* output) const override {
    real_.reference(device, problem, inputs, output);
  }
  bool is_exact(const Problem& problem) const override { return real_.is_exact(problem); }

 private:
  const Operation& real_ = find_operation("resize").operation;
};

/// This machine's processor, claiming so small a cache that cold timing is quick.
DeviceInfo small_cpu();

/// That processor again, claiming to be a GPU, so that a GPU's way of timing and compiling is taken.
class PretendGpu : public CpuDevice {
 public:
  PretendGpu();
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override;
};

/// Runs each test on both of those, and on a real GPU.
class OnDevice : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  std::shared_ptr<Device> device;
};

#define ON_CPU_AND_GPU(suite)                                                \
  INSTANTIATE_TEST_SUITE_P(cpu, suite, ::testing::Values("cpu", "pretend")); \
  INSTANTIATE_TEST_SUITE_P(gpu, suite, ::testing::Values("gpu"))

}  // namespace tilesweep::testing
