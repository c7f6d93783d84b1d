#include "tilesweep/kernels/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {

Refusal over_limit(std::int64_t requested, std::string_view what, std::int64_t available) {
  return {fmt::format("needs {} {}; {} are available", requested, what, available)};
}

OrRefusal<LaunchShape> fit_launch(const Hardware& hardware, std::int64_t cubes, std::int64_t units,
                                  std::int64_t shared_bytes) {
  if (units > hardware.max_units) {
    return over_limit(units, hardware.is_cpu() ? "cores" : "units in a cube", hardware.max_units);
  }
  if (shared_bytes > hardware.shared_bytes) {
    return over_limit(shared_bytes, "bytes of shared memory", hardware.shared_bytes);
  }
  const std::int64_t widest = std::min(hardware.max_cubes_x, hardware.max_grid_units_x / units);
  // cube_index() and its divisors work on 31 bits, the cubes that folding adds included.
  const std::int64_t most = std::min(widest * hardware.max_cubes_y,
                                     std::numeric_limits<std::int32_t>::max() - hardware.max_cubes_y);
  if (cubes > most) return over_limit(cubes, "cubes", most);
  const std::int64_t cubes_y = ceil_div(cubes, widest);
  return LaunchShape{static_cast<std::uint32_t>(ceil_div(cubes, cubes_y)),
                     static_cast<std::uint32_t>(cubes_y), static_cast<std::uint32_t>(units),
                     static_cast<std::uint32_t>(shared_bytes)};
}

}  // namespace tilesweep
