// Writes whole regions: random inputs, poison, and the image of a right output.
#pragma once

#include "tilesweep/kernels/harness/check.cuh"

namespace tilesweep::device::check {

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

TS_MAP_KERNEL(check_fill, Fill, fill)
TS_MAP_KERNEL(check_expect, Expect, expect)

}  // namespace tilesweep::device::check
