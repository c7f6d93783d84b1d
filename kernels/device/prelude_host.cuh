// The prelude as the host compiler sees it. The CPU back end uses the conversions; the thread context is
// defined by the tests' emulator, which also defines TS_KERNEL to register a kernel.
#pragma once

#include <bit>

#define TS_DEVICE inline
#define TS_UNROLL
#define TS_UNROLL_BY(count)
#define TS_KEEP_LOOP
#define TS_CONFIG(Config) inline Config config
#define TS_MAP_KERNEL(name, Params, element)
#ifndef TS_KERNEL
#define TS_KERNEL(name, Params, run)
#endif

namespace tilesweep::device {

int plane_size();
int unit_index();
int unit_count();
int cube_index();
int cube_count();
void barrier();
u8* shared_memory();

inline void plane_barrier() { barrier(); }
inline void await_inputs() {}
/// Reads a byte, so that a sanitizer checks the address.
inline void prefetch(const void* address) { (void)*static_cast<const volatile u8*>(address); }
inline float multiply_add(float a, float b, float c) { return a * b + c; }
inline u32 multiply_high(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }
inline float float_of(u32 bits) { return std::bit_cast<float>(bits); }
inline u32 bits_of(float value) { return std::bit_cast<u32>(value); }

// Both f16 conversions are free of branches, so that loops over them vectorise.

inline float float_of_f16(u16 bits) {
  const u32 magnitude = (bits & 0x7fffU) << 13;
  const u32 special = magnitude >= 0x7c00U << 13 ? 0x7f800000U : 0U;
  const u32 normal = magnitude + (112U << 23);
  const u32 subnormal = bits_of(float_of(normal + (1U << 23)) - 0x1p-14F);
  const u32 small = magnitude < 0x400U << 13 ? ~0U : 0U;
  return float_of((subnormal & small) | (normal & ~small) | special | (bits & 0x8000U) << 16);
}

/// Rounds to nearest, ties to even.
inline u16 f16_of(float value) {
  const u32 magnitude = bits_of(value) & 0x7fffffffU;
  const u32 normal = (magnitude - (112U << 23) + 0xfffU + (magnitude >> 13 & 1U)) >> 13;
  // Adding a half leaves a multiple of 2^-24 in the low bits, rounded by the hardware.
  const u32 subnormal = bits_of(float_of(magnitude) + 0.5F) - bits_of(0.5F);
  const u32 small = magnitude < 113U << 23 ? ~0U : 0U;
  const u32 finite = (subnormal & small) | (normal & ~small);
  const u32 nan = magnitude > 0x7f800000U ? 0x200U : 0U;
  return static_cast<u16>((finite < 0x7c00U ? finite : 0x7c00U) | nan | (bits_of(value) >> 16 & 0x8000U));
}

}  // namespace tilesweep::device

#include "tilesweep/kernels/device/portable.cuh"
