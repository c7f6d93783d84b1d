#include "tilesweep/tuner/measure/compile_pool.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "measure/saboteur.hpp"

namespace tilesweep::testing {
namespace {

/// Each compilation waits until the gate opens. Kernel 0 is rejected.
struct GatedGpu : PretendGpu {
  void compile(const KernelSpec& spec) override {
    opened.wait();
    ++counts.at(spec.config.front());
    if (spec.config.front() == 0) throw CompileError("rejected");
  }
  std::promise<void> gate;
  std::shared_future<void> opened = gate.get_future();
  std::vector<std::atomic<int>> counts{std::vector<std::atomic<int>>(4000)};
};

std::vector<KernelSpec> kernels(int first, int count) {
  std::vector<KernelSpec> specs(count);
  for (KernelSpec& spec : specs) spec.config = {first++};
  return specs;
}

TEST(compile_pool, compiles_each_kernel_once_and_outlives_a_rejected_one) {
  GatedGpu device;
  CompilePool pool(device);
  pool.submit(kernels(0, 3000), CompilePool::later);
  pool.submit(kernels(2000, 2000), CompilePool::now);
  device.gate.set_value();
  pool.wait(kernels(0, 4000));
  pool.submit(kernels(0, 4000), CompilePool::now);
  pool.wait(kernels(0, 4000));
  EXPECT_TRUE(std::ranges::all_of(device.counts, [](const auto& count) { return count == 1; }));
}

TEST(compile_pool, what_a_finished_problem_left_queued_is_not_compiled_until_it_is_asked_for_again) {
  GatedGpu device;
  CompilePool pool(device);
  pool.submit(kernels(0, 4000), CompilePool::now);
  pool.drop_now();
  device.gate.set_value();
  pool.wait(kernels(0, 4000));
  EXPECT_EQ(device.counts.back(), 0);
  pool.submit(kernels(3999, 1), CompilePool::later);
  pool.wait(kernels(3999, 1));
  EXPECT_EQ(device.counts.back(), 1);
}

}  // namespace
}  // namespace tilesweep::testing
