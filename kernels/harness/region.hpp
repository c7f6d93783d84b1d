#pragma once

#include <cstddef>
#include <cstdint>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/cost_model/tensor.hpp"

namespace tilesweep {

/// A tensor between two guard bands, in device memory that starts and ends at a multiple of 256 bytes.
struct Region {
  static constexpr std::int64_t guard_bytes = 32 << 10;

  std::byte* base = nullptr;
  Dtype dtype = Dtype::f32;
  std::int64_t elements = 0;
  /// Elements by which the tensor misses that alignment.
  std::int64_t skew = 0;

  std::int64_t first() const { return guard_bytes / element_bytes(dtype) + skew; }
  std::byte* tensor() const { return base + first() * element_bytes(dtype); }
  std::int64_t bytes() const {
    return round_up((first() + elements) * element_bytes(dtype) + guard_bytes, 256);
  }
};

}  // namespace tilesweep
