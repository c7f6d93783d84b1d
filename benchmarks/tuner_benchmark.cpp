// Verified measurements a second on the default device, with the kernels already compiled.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "tilesweep/tuner/measure/ceilings.hpp"
#include "tilesweep/tuner/measure/tuner.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

void tune(benchmark::State& state, const char* text) {
  const auto device = open_device("");
  const Problem problem = parse_problem(text);
  const Operation& operation = operation_of(problem);
  const TuningTask task{problem, operation.space(problem, device->hardware())};
  Tuner tuner(device);
  tuner.tune(operation, task);
  std::int64_t measured = 0;
  while (state.KeepRunning()) {
    measured += std::ranges::count_if(tuner.tune(operation, task), [](const Outcome& outcome) {
      return outcome.measurement.status == Status::ok && !outcome.alias_of;
    });
  }
  state.SetItemsProcessed(measured);
}
BENCHMARK_CAPTURE(tune, small, "resize c=3 in=64 out=128 mode=bilinear")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tune, large, "resize c=3 in=1080x1920 scale=2 mode=bilinear")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void ceilings(benchmark::State& state) {
  const auto device = open_device("");
  while (state.KeepRunning()) benchmark::DoNotOptimize(measure_ceilings(*device));
}
BENCHMARK(ceilings)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tilesweep
