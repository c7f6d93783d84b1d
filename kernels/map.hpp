#pragma once

#include <algorithm>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Calls `element(params, i)` for each i below `params.count`, on the device's own stream. A GPU runs the
/// TS_MAP_KERNEL `entry` of `source`, which must name the same function.
template <auto element, class Params>
void launch_map(Device& device, std::string_view source, std::string_view entry, const Params& params) {
  constexpr std::int64_t host_chunk = 4096;
  const HostKernel host = [](const void* erased, std::int64_t cube) {
    const Params own = *static_cast<const Params*>(erased);
    const std::int64_t end = std::min<std::int64_t>(own.count, (cube + 1) * host_chunk);
    for (std::int64_t i = cube * host_chunk; i < end; ++i) element(own, i);
  };
  const Hardware& hardware = device.hardware();
  const std::int64_t units = hardware.is_cpu() ? hardware.max_units : 256;
  const std::int64_t cubes = std::max<std::int64_t>(ceil_div(params.count, host_chunk), 1);
  device.load({.source = source, .entry = entry, .host = host})
      ->launch(std::get<LaunchShape>(fit_launch(hardware, cubes, units, 0)), &params, device.stream());
}

}  // namespace tilesweep
