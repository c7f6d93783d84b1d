// What all device source may assume, on NVIDIA, on AMD and on the host.
//
// A kernel is plain functions over a `config`, declared by TS_CONFIG(Config). On a GPU it is constexpr, so
// branches on it fold, loops unroll, and an array that it sizes lives in registers. On the host it is a
// run-time value, and such an array has a variable length, which AddressSanitizer checks.
//
// Each platform's prelude defines:
//   TS_DEVICE, TS_UNROLL, TS_KEEP_LOOP      before a function; before a loop
//   TS_UNROLL_BY(count)                     before a loop that is too long for TS_UNROLL
//   TS_CONFIG(Config)                       declares `config`
//   TS_KERNEL(name, Params, run)            the entry point, which calls run(params)
//   plane_size(), unit_index(), unit_count(), cube_index(), cube_count(), barrier(), shared_memory()
//   plane_barrier()                         for shared memory within a plane; no barrier() may follow it
//   await_inputs()                          every kernel calls it before it touches the caller's memory
//   copy_async(), await_copies()            16 aligned bytes from global to shared memory
//   pinned(), pinned_global(), pinned_shared()
//                                           the same value, which the compiler must hold, not recompute
//   prefetch(), multiply_add(), multiply_high(), float_of(), bits_of(), and the f16 and bf16 conversions
#pragma once

namespace tilesweep::device {
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using i64 = long long;
using u64 = unsigned long long;
}  // namespace tilesweep::device

#if defined(__CUDACC_RTC__)
#include "tilesweep/kernels/device/prelude_nvidia.cuh"
#elif defined(__HIP__)
#include "tilesweep/kernels/device/prelude_amd.cuh"
#else
#include "tilesweep/kernels/device/prelude_host.cuh"
#endif

namespace tilesweep::device {

template <class T>
TS_DEVICE constexpr T least(T a, T b) {
  return b < a ? b : a;
}
template <class T>
TS_DEVICE constexpr T greatest(T a, T b) {
  return a < b ? b : a;
}
template <class T>
TS_DEVICE constexpr T clamped(T value, T low, T high) {
  return least(greatest(value, low), high);
}

/// The body of a TS_MAP_KERNEL.
template <class Params, void (*element)(const Params&, i64)>
TS_DEVICE void map_elements(const Params& params) {
  await_inputs();
  const i64 step = i64{cube_count()} * unit_count();
  for (i64 i = i64{cube_index()} * unit_count() + unit_index(); i < params.count; i += step)
    element(params, i);
}

}  // namespace tilesweep::device
