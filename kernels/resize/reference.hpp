#pragma once

#include "tilesweep/kernels/device.hpp"
#include "tilesweep/kernels/resize/axis.hpp"

namespace tilesweep::resize {

inline KernelSpec reference_kernel() {
  return {.source = "kernels/resize/device/reference.cuh", .entry = "tilesweep_resize_reference"};
}

/// The float64 result. It follows the definition literally, and shares no arithmetic with the kernels.
void compute_reference(Device& device, const ResizeProblem& problem, Direction direction, const void* input,
                       double* output);

}  // namespace tilesweep::resize
