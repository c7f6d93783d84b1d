// What the kernels that fill inputs and judge outputs share. They work on 16 bytes, a chunk, at a time.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

#if !defined(__CUDACC_RTC__) && !defined(__HIP__)
#include <atomic>
#endif

namespace tilesweep::device::check {

// Both are a NaN in every type. They differ, so that a copy from an input's guard to the output's shows.
constexpr u32 input_guard = 0x7fd37fd3;
constexpr u32 poison = 0xffc5ffc5;

/// A Region as a kernel sees it.
struct Span {
  u32* words;
  i64 first;
  i64 elements;
  int dtype;
};

enum Fault { off, not_a_number, unwritten, trespass, overwritten };

// A verdict is 0, or from its high bits down: how early the element is, the Fault, and the error as a bf16.
constexpr i64 last_index = (i64{1} << 44) - 1;
constexpr int index_shift = 20;
constexpr int fault_shift = 16;

/// Looks first, because where a kernel is wrong everywhere millions of units come here.
TS_DEVICE void raise_to(u64* most, u64 value) {
#if defined(__CUDACC_RTC__) || defined(__HIP__)
  if (*most < value) atomicMax(most, value);
#else
  const std::atomic_ref<u64> shared(*most);
  for (u64 seen = shared.load(); seen < value && !shared.compare_exchange_weak(seen, value);) {
  }
#endif
}

TS_DEVICE void report(u64* verdict, i64 index, Fault fault, float error = 0) {
  raise_to(verdict, static_cast<u64>(last_index - index) << index_shift |
                        static_cast<u64>(fault) << fault_shift | bf16_of(error));
}

template <class T>
TS_DEVICE T magnitude(T value) {
  return value < 0 ? -value : value;
}

TS_DEVICE bool differ(const u32* a, const u32* b) {
  return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) != 0;
}

}  // namespace tilesweep::device::check
