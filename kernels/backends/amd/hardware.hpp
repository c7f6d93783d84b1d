#pragma once

#include <string_view>

#include "tilesweep/cost_model/hardware.hpp"

namespace tilesweep {

/// Completes what HIP reports of an AMD GPU. `target` is its gcnArchName, such as "gfx90a:sramecc+:xnack-".
Hardware amd_hardware(Hardware reported, std::string_view target);

}  // namespace tilesweep
