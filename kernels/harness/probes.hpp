#pragma once

#include <chrono>

#include "tilesweep/cost_model/tensor.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// A kernel that touches no memory, with its launch.
struct Probe {
  std::function<void(Stream)> launch;
  /// Arithmetic operations in one launch; a multiply-add counts as two.
  std::int64_t operations = 0;
};

/// One cube that does nothing.
Probe empty_probe(Device& device);
KernelSpec empty_probe_spec();
/// One cube that watches the device's own clock for this long.
Probe waiting_probe(Device& device, std::chrono::nanoseconds duration);
/// Multiply-adds on the whole device, for about a millisecond. A CPU does every type in f32.
Probe arithmetic_probe(Device& device, Dtype dtype);
KernelSpec arithmetic_probe_spec(Dtype dtype);

}  // namespace tilesweep
