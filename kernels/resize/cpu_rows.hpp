#pragma once

#include <cstdint>
#include <vector>

#include "tilesweep/cost_model/tensor.hpp"

namespace tilesweep::resize {

/// Elements of a row that a CPU takes as one run, and the most runs that fit its stack.
inline constexpr std::int64_t cpu_run = 1024;
inline constexpr std::int64_t max_cpu_runs = 8;

/// A resize on a CPU. A row is cut into tiles of pixels times channels, and a thread walks down a tile,
/// filtering each source row once.
struct CpuJob {
  Dtype dtype;
  bool backward;
  bool copies;
  /// Sums are too long for f32.
  bool long_sums;
  std::int64_t images, source_rows, written_rows, source_row, written_row;

  /// With few channels, every element of a row counts as a pixel of one lane, so that loops run along it.
  std::int64_t pixels, lanes, channels;
  std::int64_t tile_pixels, tile_lanes, tile_images, rows, threads;

  /// Pixel x sums column_weights[tap][x] · source[column_starts[x] + tap·channels].
  std::int64_t column_taps;
  std::vector<std::int32_t> column_starts;
  std::vector<float> column_weights;
  /// Of the forward direction: each output's first tap, and row_weights[output][tap].
  std::int64_t row_taps;
  std::vector<std::int32_t> row_starts;
  std::vector<float> row_weights;
};

struct CpuParams {
  const CpuJob* job;
  const void* input;
  void* output;
};

/// A HostKernel on CpuParams: one thread's share.
void resize_share(const void* params, std::int64_t thread);

}  // namespace tilesweep::resize
