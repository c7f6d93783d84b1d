#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "support/cases.hpp"
#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"

namespace tilesweep::testing {

class resize_on : public ::testing::TestWithParam<DeviceChoice> {
 protected:
  void SetUp() override {
    device_ = GetParam().open();
    if (!device_) GTEST_SKIP() << "no GPU";
  }

  Device& device() { return *device_; }
  bool on_cpu() { return device_->hardware().is_cpu(); }

  /// Both intents, and every schedule, window and residence that the device accepts for the problem.
  std::vector<Blueprint> spread(const Problem& problem) {
    std::vector<Blueprint> blueprints{resolve_intent(Intent::throughput, problem, device_->hardware()),
                                      resolve_intent(Intent::latency, problem, device_->hardware())};
    for (const char* text :
         {"planes=1 rows=3 cols=2 channel_block=2",
          "planes=1 rows=8 window=shared schedule=walk prefetch=2 exchange=true",
          "planes=2 rows=4 window=shared schedule=direct residence=smem", "planes=1 rows=2 schedule=loop"}) {
      const Blueprint blueprint(schema_of<ResizeBlueprint>(), split_words(text));
      if (operation_of(problem).resolve(problem, blueprint, device_->hardware(), {}).index() == 0)
        blueprints.push_back(blueprint);
    }
    return blueprints;
  }

  void expect_result(const Problem& problem, const Values& input, const Values& expected,
                     Alignment alignment = Alignment::vector) {
    for (const Blueprint& blueprint : spread(problem)) {
      EXPECT_TRUE(matches(problem, launch(device(), problem, blueprint, {input}, {alignment}), expected))
          << blueprint.text();
    }
  }

  /// Compiles on all cores first, which is most of the time on a GPU.
  void expect_cases(const std::vector<Case>& cases) {
    const int threads = static_cast<int>(std::thread::hardware_concurrency());
    std::atomic<std::size_t> next = 0;
    const auto compile = [&] {
      for (std::size_t i = 0; (i = next++) < cases.size();) {
        const Problem& problem = cases[i].problem;
        for (const Blueprint& blueprint : spread(problem)) {
          const auto recipe = operation_of(problem).resolve(problem, blueprint, device_->hardware(), {});
          for (const KernelSpec& spec : std::get<0>(recipe)->kernels()) device_->compile(spec);
        }
      }
    };
    std::vector<std::future<void>> compilers(threads);
    for (auto& compiler : compilers) compiler = std::async(std::launch::async, compile);
    for (auto& compiler : compilers) compiler.get();
    for (const Case& one : cases) expect_result(one.problem, one.inputs[0], one.expected);
  }

  void expect_reference(const Problem& problem, Alignment alignment = Alignment::vector) {
    const std::vector<Values> inputs = random_inputs(problem, 1);
    expect_result(problem, inputs[0], reference(device(), problem, inputs), alignment);
  }

 private:
  std::shared_ptr<Device> device_;
};

}  // namespace tilesweep::testing
