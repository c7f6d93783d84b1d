// The part of the prelude that CUDA and HIP spell alike. The compiler is given TS_PLANE_SIZE,
// TS_CONFIG_VALUES (a list of integers) and TS_LAUNCH_BOUNDS (the arguments of __launch_bounds__).
#pragma once

#define TS_DEVICE __device__ inline __attribute__((always_inline))
#define TS_UNROLL _Pragma("unroll")
#define TS_PRAGMA(text) _Pragma(#text)
#define TS_UNROLL_BY(count) TS_PRAGMA(unroll count)
#define TS_KEEP_LOOP _Pragma("unroll 1")
#define TS_CONFIG(Config) constexpr Config config = {TS_CONFIG_VALUES}
#define TS_KERNEL(name, Params, run) \
  extern "C" __global__ void __launch_bounds__(TS_LAUNCH_BOUNDS) name(const Params params) { run(params); }
#define TS_MAP_KERNEL(name, Params, element) \
  TS_KERNEL(name, Params, (::tilesweep::device::map_elements<Params, element>))

namespace tilesweep::device {

TS_DEVICE constexpr int plane_size() { return TS_PLANE_SIZE; }
TS_DEVICE int unit_index() { return threadIdx.x; }
TS_DEVICE int unit_count() { return blockDim.x; }
TS_DEVICE int cube_index() { return blockIdx.y * gridDim.x + blockIdx.x; }
TS_DEVICE int cube_count() { return gridDim.y * gridDim.x; }
TS_DEVICE void barrier() { __syncthreads(); }

/// Aligned to 16 bytes.
TS_DEVICE u8* shared_memory() {
  extern __shared__ __attribute__((aligned(16))) u8 dynamic_shared_memory[];
  return dynamic_shared_memory;
}

TS_DEVICE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
TS_DEVICE u32 multiply_high(u32 a, u32 b) { return __umulhi(a, b); }
TS_DEVICE float float_of(u32 bits) { return __uint_as_float(bits); }
TS_DEVICE u32 bits_of(float value) { return __float_as_uint(value); }

}  // namespace tilesweep::device
