#include "tilesweep/kernels/backends/amd/hardware.hpp"

#include <fmt/core.h>

namespace tilesweep {

Hardware amd_hardware(Hardware reported, std::string_view target) {
  Hardware hardware = std::move(reported);
  hardware.platform = Platform::amd;
  hardware.architecture = target.substr(0, target.find(':'));
  // A card that the driver's list of names lacks is called "AMD Radeon Graphics", or nothing, and runs on
  // different cards must not share a model.
  if (hardware.model.empty() || hardware.model.ends_with("Graphics")) {
    hardware.model =
        fmt::format("AMD {} with {} compute units", hardware.architecture, hardware.multiprocessors);
  }
  // A dispatch packet counts units, in 32 bits.
  hardware.max_grid_units_x = 0xffffffff;
  // HIP reports L2. From gfx940 and gfx1030 a larger cache is behind it, whose size HIP does not report.
  const bool ends_at_l2 =
      hardware.architecture.starts_with("gfx90") || hardware.architecture.starts_with("gfx101");
  if (!ends_at_l2) hardware.last_level_cache_bytes = 0;
  return hardware;
}

}  // namespace tilesweep
