// What the default device's back end costs its caller.
#include <benchmark/benchmark.h>

#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {
namespace {

KernelSpec empty_kernel() {
  static constexpr EmbeddedFile source{"empty.cuh", R"(
#include "tilesweep/kernels/device/prelude.cuh"
TS_DEVICE void nothing(int) { tilesweep::device::await_inputs(); }
TS_KERNEL(empty, int, nothing)
)"};
  [[maybe_unused]] static const bool added = (add_device_sources({&source, 1}), true);
  return {.source = source.name, .entry = "empty", .host = [](const void*, std::int64_t) {}};
}

/// The queue is drained outside the timing, so that this is the host's cost and not the GPU's pace.
template <class Launch>
void time_launches(benchmark::State& state, Device& device, const Launch& launch) {
  while (state.KeepRunningBatch(200)) {
    for (int i = 0; i < 200; ++i) launch();
    state.PauseTiming();
    device.synchronize();
    state.ResumeTiming();
  }
}

void launch(benchmark::State& state) {
  const auto device = open_device("");
  const auto kernel = device->load(empty_kernel());
  const int params = 0;
  time_launches(state, *device, [&] { kernel->launch({}, &params, device->stream()); });
}
BENCHMARK(launch);

/// The baseline for `launch`. It leaves the context current, as an application would have it.
void bare_cuda_launch(benchmark::State& state) {
  const auto device = open_device("");
  if (device->info().name != "cuda:0") return state.SkipWithError("needs a CUDA device");
  const VendorLibrary driver({"libcuda.so.1"}, {""});
  void* context = nullptr;
  void* module = nullptr;
  void* function = nullptr;
  driver.find<int (*)(void**, int)>("cuDevicePrimaryCtxRetain")(&context, 0);
  driver.find<int (*)(void*)>("cuCtxSetCurrent")(context);
  const auto binary = Compiler(device->hardware().architecture).compile(empty_kernel());
  driver.find<int (*)(void**, const void*)>("cuModuleLoadData")(&module, binary->code.data());
  driver.find<int (*)(void**, void*, const char*)>("cuModuleGetFunction")(&function, module, "empty");
  const auto launch_kernel =
      driver.find<int (*)(void*, int, int, int, int, int, int, int, Stream, void**, void**)>(
          "cuLaunchKernel");
  int params = 0;
  void* arguments[] = {&params};
  time_launches(state, *device, [&] {
    if (launch_kernel(function, 1, 1, 1, 1, 1, 1, 0, device->stream(), arguments, nullptr) != 0) std::abort();
  });
}
BENCHMARK(bare_cuda_launch);
BENCHMARK(launch)->Name("launch_with_context_current");

/// Records a number of launches, and times three replays.
void record_and_time(benchmark::State& state) {
  const auto device = open_device("");
  const auto kernel = device->load(empty_kernel());
  const int params = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const auto recording = device->record([&](Stream stream) {
      for (int i = 0; i < state.range(); ++i) kernel->launch({}, &params, stream);
    });
    const std::vector<double> times = device->time(std::vector<Replay>(3, {recording.get()}));
    state.counters["first_us"] += times.front();
    state.counters["last_us"] += times.back();
  }
  for (auto& [name, counter] : state.counters) counter.flags = benchmark::Counter::kAvgIterations;
}
BENCHMARK(record_and_time)->Arg(1)->Arg(16)->Arg(64)->Arg(256)->UseRealTime();

void upload_table(benchmark::State& state) {
  const auto device = open_device("");
  const std::vector<char> table(state.range());
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(device->copy_of(table));
}
BENCHMARK(upload_table)->Arg(4 << 10)->Arg(256 << 10)->UseRealTime();

void load_again(benchmark::State& state) {
  const auto device = open_device("");
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(device->load(empty_kernel()));
}
BENCHMARK(load_again);

void read_sensors(benchmark::State& state) {
  const auto device = open_device("");
  device->sensors();
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(device->sensors());
}
BENCHMARK(read_sensors)->UseRealTime();

}  // namespace
}  // namespace tilesweep
