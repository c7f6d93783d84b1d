#pragma once

#include <string>

#include "support/cases.hpp"
#include "tilesweep/kernels/conv_transpose2d/operation.hpp"
#include "tilesweep/tuner/measure/compile_pool.hpp"

namespace tilesweep::testing {

inline Blueprint conv_blueprint(std::string_view text) {
  return {schema_of<ConvBlueprint>(), split_words(text)};
}
inline Problem conv_problem(const std::string& words) { return parse_problem("conv_transpose2d " + words); }

/// rocBLAS is an optional package, whereas every CUDA toolkit has cuBLASLt.
inline bool lacks_blas_for(Device& device, const Blueprint& blueprint) {
  return device.info().name.starts_with("hip") &&
         blueprint.as<ConvBlueprint>().algorithm == ConvAlgorithm::gemm_col2im &&
         device.load_gemm({.m = 1, .n = 1, .k = 1, .lda = 1, .ldb = 1, .ldc = 1}).index() != 0;
}

struct Trial {
  Case data;
  Blueprint blueprint;
  Conditions conditions;
};

class conv_on : public ::testing::TestWithParam<DeviceChoice> {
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

  /// Each algorithm, and each of its kernels, that this device has for the problem.
  std::vector<Blueprint> spread(const Problem& problem) {
    std::vector<Blueprint> blueprints{conv_blueprint("algorithm=direct")};
    if (hardware().is_cpu()) return blueprints;
    for (const char* text :
         {"algorithm=direct phases=none", "algorithm=gemm_col2im",
          emulated() ? "algorithm=implicit_gemm planes=1 instruction=fma" : "algorithm=implicit_gemm",
          "algorithm=implicit_gemm planes=1 instruction=mma"}) {
      if (accepts(problem, conv_blueprint(text))) blueprints.push_back(conv_blueprint(text));
    }
    return blueprints;
  }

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
      if (lacks_blas_for(device(), blueprint)) continue;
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
