// Kernels that misbehave on an NVIDIA GPU.
#pragma once

#include "tilesweep/kernels/device/prelude.cuh"

namespace tilesweep::device::faults {

struct Params {
  u64 nanoseconds;
};

#if defined(__CUDACC_RTC__)
TS_DEVICE void trap(const Params&) { asm volatile("trap;"); }
TS_KERNEL(fault_trap, Params, trap)

/// The count of naps ends it within 20 s, whatever the clock does.
TS_DEVICE void overrun(const Params& params) {
  const auto now = [] {
    u64 nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  };
  const u64 start = now();
  for (int naps = 0; naps < 10000 && now() - start < params.nanoseconds; ++naps) __nanosleep(1000000);
}
TS_KERNEL(fault_overrun, Params, overrun)
#endif

}  // namespace tilesweep::device::faults
