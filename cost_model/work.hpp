#pragma once

#include <array>
#include <cstdint>

#include "tilesweep/cost_model/tensor.hpp"

namespace tilesweep {

/// What a problem costs on any device.
struct Work {
  std::int64_t compute_ops = 0;
  std::int64_t read_bytes = 0;
  std::int64_t written_bytes = 0;
  /// An estimate of `bytes()` where memory moves in whole 32-byte sectors. It does not enter the floor.
  std::int64_t sector_bytes = 0;
  Dtype dtype = Dtype::f32;
  /// Whether `compute_ops` is a lower bound, to be met at the matrix rate.
  bool bound_by_matrix_rate = false;

  std::int64_t bytes() const { return read_bytes + written_bytes; }
};

/// What a device was measured to do. The arrays are indexed by Dtype.
struct Ceilings {
  double launch_us = 0;
  double read_gb_s = 0;
  double write_gb_s = 0;
  std::array<double, 3> arithmetic_gop_s{};
  /// 0 where it could not be measured.
  std::array<double, 3> matrix_gop_s{};
};

/// The time to launch and to move the bytes, or to do the matrix arithmetic if that is longer.
double floor_us(const Work& work, const Ceilings& ceilings);

}  // namespace tilesweep
