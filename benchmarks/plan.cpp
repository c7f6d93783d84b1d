// What the library costs on the host, on the first GPU or else the CPU.
#include <benchmark/benchmark.h>

#include "tilesweep/tilesweep.hpp"

namespace tilesweep {
namespace {

// So small that the host, not the device, sets the pace.
constexpr ResizeProblem tiny{.c = 4, .in = {1, 2}, .out = {1, 4}, .layout = Layout::nhwc};

void make_plan(benchmark::State& state) {
  const Plan compiled(tiny);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(Plan(tiny));
}
BENCHMARK(make_plan);

/// Set TILESWEEP_CACHE_DIR to an empty folder, and run this alone, to include all compiling.
void first_autotune(benchmark::State& state) {
  const std::shared_ptr<Device> device = open_device("");
  device->allocate(1);
  const ResizeProblem problem{.n = 2, .c = 48, .in = {100, 152}, .out = {200, 304}, .dtype = Dtype::f16};
  for ([[maybe_unused]] auto _ : state)
    state.SetLabel(Plan(problem, device, {Strategy::autotune}).selection().origin);
}
BENCHMARK(first_autotune)->Iterations(1)->Unit(benchmark::kMillisecond);

void time_launches(benchmark::State& state, Device& device, const auto& launch) {
  const Tensors tensors = Problem(tiny).tensors();
  const Buffer input = device.copy_of(std::vector<float>(tensors.inputs[0].elements()));
  const Buffer output = device.allocate(tensors.output.bytes());
  Stream stream = device.stream();
  for (std::int64_t count = 0; [[maybe_unused]] auto _ : state) {
    launch(input.get(), output.get(), stream);
    // A full queue would make the host wait for the device.
    if (++count % 512 != 0) continue;
    state.PauseTiming();
    device.synchronize();
    state.ResumeTiming();
  }
  device.synchronize();
  state.SetLabel(device.info().name);
}

void launch_plan(benchmark::State& state) {
  const Plan plan(tiny);
  time_launches(state, plan.device(), [&](const void* input, void* output, Stream stream) {
    plan.launch({input}, output, nullptr, stream);
  });
}
BENCHMARK(launch_plan);

/// The same kernel, without the plan's checks and choice of variant.
void launch_bare(benchmark::State& state) {
  const Plan plan(tiny);
  Device& device = plan.device();
  const auto recipe = operation_of(tiny).resolve(tiny, plan.selection().blueprint, device.hardware(), {});
  const auto launcher = std::get<0>(std::get<0>(recipe)->load(device));
  time_launches(state, device, [&](const void* input, void* output, Stream stream) {
    launcher->launch({&input, output}, stream);
  });
}
BENCHMARK(launch_bare);

}  // namespace
}  // namespace tilesweep
