#pragma once

#include "support/cases.hpp"
#include "tilesweep/tuner/measure/compile_pool.hpp"

namespace tilesweep::testing {

struct Trial {
  Case data;
  Blueprint blueprint;
  Conditions conditions;
};

/// Tests of an operation that run on each kind of device.
class OnDevice : public ::testing::TestWithParam<DeviceChoice> {
 protected:
  void SetUp() override {
    device_ = GetParam().open();
    if (!device_) GTEST_SKIP() << "no GPU";
  }

  Device& device() { return *device_; }
  const Hardware& hardware() { return device_->hardware(); }
  bool emulated() { return device_->info().name == "emulator"; }

  /// Seeded inputs, with the float64 reference of this device.
  Case random_case(const Problem& problem) {
    const std::vector<Values> inputs = random_inputs(problem, 1);
    return {problem, inputs, reference(device(), problem, inputs)};
  }

  bool accepts(const Problem& problem, const Blueprint& blueprint, const Conditions& conditions = {}) {
    return operation_of(problem).resolve(problem, blueprint, hardware(), conditions).index() == 0;
  }

  /// The blueprints with which a case is tried.
  virtual std::vector<Blueprint> spread(const Problem& problem) = 0;
  /// Whether a blueprint needs a vendor's library that is optional, and missing.
  virtual bool lacks_library_for(const Blueprint& /*blueprint*/) { return false; }

  /// Compiles on all cores first, which is most of the time on a GPU.
  void expect_trials(const std::vector<Trial>& trials) {
    std::vector<KernelSpec> kernels;
    for (const auto& [data, blueprint, conditions] : trials) {
      const auto recipe = operation_of(data.problem).resolve(data.problem, blueprint, hardware(), conditions);
      if (recipe.index() != 0) continue;
      for (const KernelSpec& spec : std::get<0>(recipe)->kernels()) kernels.push_back(spec);
    }
    CompilePool pool(device());
    pool.submit(kernels, CompilePool::now);
    pool.wait(kernels);
    for (const auto& [data, blueprint, conditions] : trials) {
      if (lacks_library_for(blueprint)) continue;
      EXPECT_TRUE(matches(data.problem, launch(device(), data.problem, blueprint, data.inputs, conditions),
                          data.expected))
          << blueprint.text();
    }
  }

  void expect_cases(const std::vector<Case>& cases, const Conditions& conditions = {}) {
    std::vector<Trial> trials;
    for (const Case& data : cases) {
      for (const Blueprint& blueprint : spread(data.problem)) trials.push_back({data, blueprint, conditions});
    }
    expect_trials(trials);
  }

 private:
  std::shared_ptr<Device> device_;
};

}  // namespace tilesweep::testing
