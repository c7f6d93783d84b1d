#pragma once

#include <algorithm>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Calls `element(params, i)` for each i below `params.count`. A GPU runs the TS_MAP_KERNEL `entry` of
/// `source`, which must name the same function.
template <auto element, class Params>
class MapKernel {
 public:
  MapKernel(Device& device, std::string_view source, std::string_view entry)
      : hardware_(device.hardware()),
        kernel_(device.load({.source = source, .entry = entry, .host = host})) {}

  void launch(const Params& params, Stream stream) const {
    const std::int64_t units = hardware_.is_cpu() ? hardware_.max_units : 256;
    const std::int64_t each = hardware_.is_cpu() ? host_chunk : 2 * units;
    const std::int64_t cubes = std::max<std::int64_t>(ceil_div(params.count, each), 1);
    kernel_->launch(std::get<LaunchShape>(fit_launch(hardware_, cubes, units, 0)), &params, stream);
  }

 private:
  static constexpr std::int64_t host_chunk = 4096;

  static void host(const void* erased, std::int64_t cube) {
    const Params own = *static_cast<const Params*>(erased);
    const std::int64_t end = std::min<std::int64_t>(own.count, (cube + 1) * host_chunk);
    for (std::int64_t i = cube * host_chunk; i < end; ++i) element(own, i);
  }

  const Hardware& hardware_;
  std::shared_ptr<const Kernel> kernel_;
};

/// Loads a MapKernel and launches it on the device's own stream.
template <auto element, class Params>
void launch_map(Device& device, const KernelSpec& spec, const Params& params) {
  MapKernel<element, Params>(device, spec.source, spec.entry).launch(params, device.stream());
}

}  // namespace tilesweep
