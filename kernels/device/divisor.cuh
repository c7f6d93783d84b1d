#pragma once

#include "tilesweep/kernels/device/prelude.cuh"

namespace tilesweep::device {

/// Division by multiply and shift. The divisor is from 1, and the dividend from 0, to 2^31 - 1.
struct Divisor {
  int value;
  u32 multiplier;
  u32 shift;

  TS_DEVICE static Divisor of(i64 divisor) {
    u32 shift = 0;
    while ((i64{1} << shift) < divisor) ++shift;
    const u64 excess = (u64{1} << shift) - divisor;
    return {static_cast<int>(divisor), static_cast<u32>((excess << 32) / divisor + 1), shift};
  }

  TS_DEVICE int quotient(int dividend) const {
    const u32 bits = dividend;
    return static_cast<int>((multiply_high(bits, multiplier) + bits) >> shift);
  }

  /// Returns the remainder and leaves the quotient in `index`: one digit of a mixed-radix number.
  TS_DEVICE int peel(int& index) const {
    const int dividend = index;
    index = quotient(dividend);
    return dividend - index * value;
  }
};

}  // namespace tilesweep::device
