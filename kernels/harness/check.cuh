// Fills inputs and judges outputs, 16 bytes (a chunk) at a time.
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

/// Makes a chunk from `value(element)` inside the tensor and `guard` outside it.
template <class Value>
TS_DEVICE void make_chunk(const Span& span, i64 chunk, u32 guard, u32* words, Value value) {
  const auto bits = [&](i64 index) {
    const i64 element = index - span.first;
    return element >= 0 && element < span.elements ? encode(span.dtype, value(element)) : guard;
  };
  TS_UNROLL
  for (int i = 0; i < 4; ++i) {
    const i64 word = chunk * 4 + i;
    words[i] = span.dtype == f32 ? bits(word) : (bits(2 * word) & 0xffff) | bits(2 * word + 1) << 16;
  }
}

/// Uniform from -1 to 1, with 32 random bits, by SplitMix64's finaliser.
TS_DEVICE float random_value(u64 seed, i64 element) {
  u64 bits = ((seed << 48) + element + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<float>(static_cast<int>(bits >> 32)) * 0x1p-31F;
}

struct Fill {
  i64 count;
  Span span;
  u64 seed;
  u32 guard;
  /// Where it is not null, the region was filled before, and any change since then is reported.
  u64* verdict;
};

TS_DEVICE void fill(const Fill& p, i64 chunk) {
  u32 wanted[4];
  make_chunk(p.span, chunk, p.guard, wanted, [&](i64 element) { return random_value(p.seed, element); });
  if (p.verdict != nullptr) {
    u32 found[4];
    load_vector<4>(p.span.words + chunk * 4, found);
    if (!differ(found, wanted)) return;
    report(p.verdict, chunk, overwritten);
  }
  store_vector<4>(p.span.words + chunk * 4, wanted);
}

struct Expect {
  i64 count;
  /// Receives what a perfect kernel would leave in the output's region.
  Span image;
  const double* reference;
  /// Raised to the bits of the largest |expected| above 1, rounded down to a float.
  u64* largest;
};

TS_DEVICE void expect(const Expect& p, i64 chunk) {
  u32 words[4];
  float largest = 0;
  make_chunk(p.image, chunk, poison, words, [&](i64 element) {
    const auto value = static_cast<float>(p.reference[element]);
    largest = greatest(largest, magnitude(value));
    return value;
  });
  store_vector<4>(p.image.words + chunk * 4, words);
  if (largest > 1) raise_to(p.largest, bits_of(largest) - 1);
}

struct Compare {
  i64 count;
  Span span;
  /// From expect(). Null for a workspace, of which only the guard bands are judged.
  const u32* image;
  const double* reference;
  const u64* largest;
  /// An element may be off by relative·|expected| + absolute·max(1, largest |expected|).
  float relative;
  float absolute;
  u64* verdict;
};

TS_DEVICE void judge(const Compare& p, i64 index, u32 found, u32 ideal, float slack) {
  const int dtype = p.span.dtype;
  if (found == ideal) return;
  const i64 element = index - p.span.first;
  if (element < 0 || element >= p.span.elements) return report(p.verdict, index, trespass);
  if (p.image == nullptr) return;
  const float value = decode(dtype, found);
  // Rounding the reference cost no more than the relative term and half the slack, so this much is safe
  // without a look at the float64 value, which is up to four times the bytes.
  if (magnitude(value - decode(dtype, ideal)) <= slack / 2) return;
  const double expected = p.reference[element];
  const double error = magnitude(value - expected);
  if (error <= p.relative * magnitude(expected) + slack) return;
  const bool nan = !(magnitude(value) >= 0);
  const bool untouched = found == (dtype == f32 ? poison : poison & 0xffff);
  const Fault fault = untouched ? unwritten : nan ? not_a_number : off;
  report(p.verdict, index, fault, static_cast<float>(error));
}

/// Leaves the region poisoned for the next launch.
TS_DEVICE void compare(const Compare& p, i64 chunk) {
  const u32 poisoned[4] = {poison, poison, poison, poison};
  u32 ideal[4] = {poison, poison, poison, poison};
  u32 found[4];
  load_vector<4>(p.span.words + chunk * 4, found);
  if (p.image != nullptr) load_vector<4>(p.image + chunk * 4, ideal);
  store_vector<4>(p.span.words + chunk * 4, poisoned);
  if (!differ(found, ideal)) return;
  const float largest = p.image != nullptr ? float_of(static_cast<u32>(*p.largest)) : 0;
  const float slack = p.absolute * greatest(1.0F, largest);
  TS_UNROLL
  for (int i = 0; i < 4; ++i) {
    const i64 word = chunk * 4 + i;
    if (p.span.dtype == f32) {
      judge(p, word, found[i], ideal[i], slack);
    } else {
      judge(p, 2 * word, found[i] & 0xffff, ideal[i] & 0xffff, slack);
      judge(p, 2 * word + 1, found[i] >> 16, ideal[i] >> 16, slack);
    }
  }
}

TS_MAP_KERNEL(check_fill, Fill, fill)
TS_MAP_KERNEL(check_expect, Expect, expect)
TS_MAP_KERNEL(check_compare, Compare, compare)

}  // namespace tilesweep::device::check
