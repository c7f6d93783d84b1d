#pragma once

#include "tilesweep/kernels/device/prelude_gpu.cuh"
// After the above, which it needs.
#include "tilesweep/kernels/device/portable.cuh"

namespace tilesweep::device {

/// A kernel starts only when the one before it has ended.
TS_DEVICE void plane_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

TS_DEVICE void await_inputs() {}

/// There is no instruction for it before gfx12.
TS_DEVICE void prefetch(const void* /*address*/) {}

TS_DEVICE float float_of_f16(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
TS_DEVICE u16 f16_of(float value) { return __builtin_bit_cast(u16, static_cast<_Float16>(value)); }

}  // namespace tilesweep::device
