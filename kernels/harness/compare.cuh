// Judges an output against its reference.
#pragma once

#include "tilesweep/kernels/harness/check.cuh"

namespace tilesweep::device::check {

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

TS_MAP_KERNEL(check_compare, Compare, compare)

}  // namespace tilesweep::device::check
