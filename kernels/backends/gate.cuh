// Holds a stream until the host has queued what follows, so that the host's delays fall outside a timing.
#pragma once

#include "tilesweep/kernels/device/prelude.cuh"

namespace tilesweep::device {

struct GateParams {
  /// In the host's memory. The gate opens when it reaches `ticket`.
  const volatile u64* counter;
  u64 ticket;
};

TS_DEVICE void wait_at_gate(const GateParams& params) {
  await_inputs();
  // A poll crosses the bus, in about a microsecond. The bound ends the wait where the host cannot go on
  // until this kernel does, as under a debugger or CUDA_LAUNCH_BLOCKING.
  TS_KEEP_LOOP
  for (int polls = 0; polls < 1 << 15 && *params.counter < params.ticket; ++polls) {
  }
}

TS_KERNEL(gate, GateParams, wait_at_gate)

}  // namespace tilesweep::device
