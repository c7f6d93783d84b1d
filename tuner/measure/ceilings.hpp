#pragma once

#include "tilesweep/cost_model/work.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

class Timer;

/// What measure_ceilings() loads, so that it can be compiled on all cores first.
std::vector<KernelSpec> ceiling_kernels();

/// Takes up to about a second. Memory is always measured cold. Throws OutOfMemory.
Ceilings measure_ceilings(Device& device);
/// The same, in memory that the timer already holds. It replaces the timer's buffers.
Ceilings measure_ceilings(Device& device, Timer& timer);

}  // namespace tilesweep
