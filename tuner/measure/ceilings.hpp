#pragma once

#include "tilesweep/cost_model/work.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Takes about a second. Tuner::ceilings() gives the same, in memory that it already holds.
Ceilings measure_ceilings(Device& device);

}  // namespace tilesweep
