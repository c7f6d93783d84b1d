#pragma once

#include "tilesweep/kernels/device/prelude_gpu.cuh"
#if __CUDA_ARCH__ < 800
#include "tilesweep/kernels/device/portable.cuh"
#endif

namespace tilesweep::device {

/// From sm_90 a kernel is started while the one before it drains, and waits here for that one's results.
TS_DEVICE void await_inputs() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

TS_DEVICE void plane_barrier() { __syncwarp(); }

TS_DEVICE void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

TS_DEVICE float float_of_f16(u16 bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

TS_DEVICE u16 f16_of(float value) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

#if __CUDA_ARCH__ >= 800
TS_DEVICE u32 f16_pair_of(float low, float high) {
  u32 bits;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  return bits;
}

TS_DEVICE u32 bf16_pair_of(float low, float high) {
  u32 bits;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  return bits;
}

TS_DEVICE u16 bf16_of(float value) { return static_cast<u16>(bf16_pair_of(value, 0)); }

TS_DEVICE void copy_async(void* shared, const void* global) {
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(static_cast<u32>(__cvta_generic_to_shared(shared))),
      "l"(__cvta_generic_to_global(global))
      : "memory");
}

TS_DEVICE void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// To save registers, the compiler moves whole address computations back into loops.

TS_DEVICE int pinned(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

template <class T>
TS_DEVICE T* pinned_global(T* address) {
  u64 bits = __cvta_generic_to_global(address);
  asm volatile("" : "+l"(bits));
  return static_cast<T*>(__cvta_global_to_generic(bits));
}

TS_DEVICE u8* pinned_shared(u8* address) {
  return static_cast<u8*>(
      __cvta_shared_to_generic(static_cast<u32>(pinned(__cvta_generic_to_shared(address)))));
}
#endif

}  // namespace tilesweep::device
