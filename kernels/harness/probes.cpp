#include "tilesweep/kernels/harness/probes.hpp"

#include <array>
#include <atomic>

#include "tilesweep/kernels/harness/probes.cuh"

namespace tilesweep {
namespace {

namespace probes = device::probes;
using probes::Params;

/// Eight of the widest vectors that any processor has.
constexpr int host_lanes = 128;

void wait_on_host(const void* params, std::int64_t /*cube*/) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::nanoseconds(static_cast<const Params*>(params)->amount);
  while (std::chrono::steady_clock::now() < end) {
  }
}

#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::optimize("fp-contract=fast")]]
#endif
void arithmetic_on_host(const void* erased, std::int64_t cube) {
  const Params p = *static_cast<const Params*>(erased);
  std::array<float, host_lanes> x{};
  for (int i = 0; i < host_lanes; ++i) x[i] = static_cast<float>(i + cube % host_lanes) * 0x1p-8F;
  for (std::int64_t round = 0; round < p.amount; ++round) {
#pragma GCC unroll 16
    for (float& value : x) value = value * value - 1.9F;
  }
  device::u32 fold = 0;
  for (const float value : x) fold ^= device::bits_of(value);
  if (fold == p.rare) std::atomic_ref(*p.sink).store(fold);
}

KernelSpec spec_of(probes::Config config, HostKernel host) {
  return {
      .source = "kernels/harness/probes.cuh", .entry = "probe", .config = config_words(config), .host = host};
}

std::function<void(Stream)> bind(Device& device, const KernelSpec& spec, std::int64_t cubes,
                                 std::int64_t units, std::int64_t amount) {
  auto kernel = device.load(spec);
  const auto shape = std::get<LaunchShape>(fit_launch(device.hardware(), cubes, units, 0));
  return [kernel, shape, amount, sink = device.allocate(sizeof(device::u32))](Stream stream) {
    const Params params{amount, reinterpret_cast<device::u32*>(sink.get()), 0x5bd1e995};
    kernel->launch(shape, &params, stream);
  };
}

}  // namespace

KernelSpec empty_probe_spec() {
  return spec_of({probes::empty}, [](const void*, std::int64_t) {});
}

Probe empty_probe(Device& device) { return {bind(device, empty_probe_spec(), 1, 1, 0)}; }

Probe waiting_probe(Device& device, std::chrono::nanoseconds duration) {
  return {bind(device, spec_of({probes::wait}, wait_on_host), 1, 1, duration.count())};
}

KernelSpec arithmetic_probe_spec(Dtype dtype) {
  return spec_of({probes::arithmetic, static_cast<int>(dtype)},
                 [](const void* params, std::int64_t cube) { arithmetic_on_host(params, cube); });
}

Probe arithmetic_probe(Device& device, Dtype dtype) {
  const Hardware& hardware = device.hardware();
  const bool cpu = hardware.is_cpu();
  const std::int64_t units = cpu ? hardware.max_units : 256;
  const std::int64_t cubes = cpu ? units : 16 * hardware.multiprocessors;
  const std::int64_t rounds = cpu ? 200'000 : 200;
  const std::int64_t each_round =
      cpu ? host_lanes : units * probes::chains * probes::repeats * 4 / element_bytes(dtype);
  return {bind(device, arithmetic_probe_spec(dtype), cubes, units, rounds), 2 * cubes * rounds * each_round};
}

}  // namespace tilesweep
