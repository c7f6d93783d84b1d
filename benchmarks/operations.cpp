// Runs problems through the C++ API as an application does: back to back, with warm caches.
// Usage: operations_benchmark [BENCHMARK_OPTION...] ["PROBLEM"...]
#include <benchmark/benchmark.h>

#include "tilesweep/tilesweep.hpp"

namespace tilesweep {
namespace {

constexpr std::array samples{
    "resize c=3 in=64x64 scale=2 mode=bilinear",
    "resize c=3 in=1080x1920 scale=0.5 mode=bicubic layout=nhwc",
    "resize n=8 c=64 in=128x128 scale=2 mode=bilinear dtype=f16 layout=nhwc",
    "resize_backward c=3 in=64x64 scale=2 mode=bilinear",
    "resize_backward n=8 c=64 in=128x128 scale=2 mode=bilinear dtype=f16 layout=nhwc",
    "conv_transpose2d c=16 out_c=16 in=16x16 kernel=4 stride=2 padding=1",
    "conv_transpose2d n=2 c=128 out_c=64 in=98x98 kernel=2 stride=2 bias=true dtype=f16 layout=nhwc",
};

void run(benchmark::State& state, const std::string& text) try {
  const Plan plan(parse_problem(text));
  Device& device = plan.device();
  const Tensors tensors = plan.problem().tensors();
  std::vector<Buffer> buffers;
  std::vector<const void*> inputs;
  for (const Tensor& tensor : tensors.inputs) {
    // These bytes are a normal number in every type.
    buffers.push_back(device.copy_of(std::vector<char>(tensor.bytes(), 0x3c)));
    inputs.push_back(buffers.back().get());
  }
  const Buffer output = device.allocate(tensors.output.bytes());
  const Buffer workspace = device.allocate(plan.workspace_bytes() + 1);
  const int batch = device.hardware().is_cpu() ? 1 : 100;
  while (state.KeepRunningBatch(batch)) {
    for (int i = 0; i < batch; ++i) plan.launch(inputs, output.get(), workspace.get(), device.stream());
    device.synchronize();
  }
  state.SetBytesProcessed(state.iterations() * plan.problem().work().bytes());
  state.SetLabel(device.info().name);
} catch (const std::exception& error) {
  state.SkipWithError(error.what());
}

}  // namespace
}  // namespace tilesweep

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::vector<std::string> problems(argv + 1, argv + argc);
  if (problems.empty()) problems.assign(tilesweep::samples.begin(), tilesweep::samples.end());
  for (const std::string& problem : problems) {
    benchmark::RegisterBenchmark(problem.c_str(), tilesweep::run, problem)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}
