#include "tilesweep/tuner/measure/ceilings.hpp"

#include <algorithm>

#include "tilesweep/kernels/harness/probes.hpp"
#include "tilesweep/tuner/measure/timer.hpp"

namespace tilesweep {
namespace {

constexpr int samples = 7;
constexpr double sample_us = 500;

/// Billions of `amount` a second, by the fastest of several ways to do it, with the launch left out.
double best_rate(Timer& timer, std::vector<Series> ways, double amount) {
  std::vector<Series*> all;
  all.reserve(ways.size());
  for (Series& way : ways) all.push_back(&way);
  timer.measure(all, samples, sample_us);
  // The best sample, not the median: whatever disturbs a device can only lower its rate.
  double best_us = ways.front().expected_us;
  for (const Series& way : ways) best_us = std::min(best_us, std::ranges::min(way.samples_us));
  return amount / std::max(best_us - timer.launch_us(), best_us / 2) / 1e3;
}

Tensor flat(std::int64_t elements, Dtype dtype) { return {"buffer", {elements}, dtype, Layout::nchw}; }

double memory_rate(Timer& timer, std::span<const StreamKernel> kernels, std::int64_t read,
                   std::int64_t written) {
  timer.set_buffers({{flat(read / 4, Dtype::f32)}, flat(written / 4, Dtype::f32)},
                    {.read_bytes = read, .written_bytes = written}, CacheMode::cold);
  std::vector<Series> ways;
  for (const StreamKernel& kernel : kernels) {
    ways.push_back({[&kernel, read, written](const Arguments& arguments, Stream stream) {
      kernel.launch(arguments.inputs[0], read, arguments.output, written, stream);
    }});
  }
  return best_rate(timer, ways, static_cast<double>(read + written));
}

double arithmetic_rate(Device& device, Timer& timer, Dtype dtype) {
  const Probe probe = arithmetic_probe(device, dtype);
  timer.set_buffers({{}, flat(1, dtype)}, {}, CacheMode::warm);
  return best_rate(timer, {{[&](const Arguments&, Stream stream) { probe.launch(stream); }}},
                   static_cast<double>(probe.operations));
}

double matrix_rate(Device& device, Timer& timer, Dtype dtype) {
  constexpr std::int64_t side = 4096;
  const auto loaded = device.load_gemm({.dtype = dtype,
                                        .transpose_a = true,
                                        .m = side,
                                        .n = side,
                                        .k = side,
                                        .lda = side,
                                        .ldb = side,
                                        .ldc = side});
  const auto* gemm = std::get_if<std::shared_ptr<const Gemm>>(&loaded);
  if (gemm == nullptr) return 0;
  const Tensor operand = flat(side * side, dtype);
  timer.set_buffers({{operand, operand}, flat(side * side, Dtype::f32)}, {.dtype = dtype}, CacheMode::warm);
  const auto multiply = [&](const Arguments& arguments, Stream stream) {
    (*gemm)->launch(arguments.inputs[0], arguments.inputs[1], static_cast<float*>(arguments.output), stream);
  };
  return best_rate(timer, {{multiply}}, 2.0 * side * side * side);
}

}  // namespace

std::vector<KernelSpec> ceiling_kernels() {
  std::vector<KernelSpec> specs{arithmetic_probe_spec(Dtype::f32), arithmetic_probe_spec(Dtype::f16),
                                arithmetic_probe_spec(Dtype::bf16)};
  for (int variant = 0; variant < StreamKernel::ceiling_variants; ++variant)
    specs.push_back(StreamKernel::spec(variant));
  return specs;
}

Ceilings measure_ceilings(Device& device, Timer& timer) {
  const bool cpu = device.hardware().is_cpu();
  std::vector<StreamKernel> kernels;

  kernels.reserve(StreamKernel::ceiling_variants);
  for (int variant = 0; variant < StreamKernel::ceiling_variants; ++variant)
    kernels.emplace_back(device, variant);
  const std::int64_t bytes = cpu ? std::min<std::int64_t>(timer.cold_span(), 32 << 20) : timer.cold_span();

  Ceilings ceilings{.launch_us = timer.launch_us()};
  ceilings.read_gb_s = memory_rate(timer, kernels, bytes, 0);
  ceilings.write_gb_s = memory_rate(timer, kernels, 0, bytes);
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) {
    const auto index = static_cast<std::size_t>(dtype);
    ceilings.arithmetic_gop_s.at(index) = arithmetic_rate(device, timer, dtype);
    ceilings.matrix_gop_s.at(index) = matrix_rate(device, timer, dtype);
  }
  return ceilings;
}

Ceilings measure_ceilings(Device& device) {
  Timer timer(device, TimingSettings{}.cache_multiple);
  return measure_ceilings(device, timer);
}

}  // namespace tilesweep
