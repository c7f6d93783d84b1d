// The direct algorithm on a CPU. The cells of all images lie on one line, row after row, with gaps of zeros
// between the rows, so that a horizontal tap is a fixed step along it. A tile is a stretch of that line, for
// one vertical phase and a block of horizontal phases and output channels.
#pragma once

#include <cstdint>

#include "tilesweep/kernels/conv_transpose2d/shape.cuh"

namespace tilesweep::conv::cpu {

using device::i64;

/// A tile is a whole number of strips long, and lies on the stack.
inline constexpr int strip_cells = 96;
inline constexpr int most_strips = 4;
/// Phases times channels.
inline constexpr int most_columns = 128;
/// Input channels that are multiplied at a time.
inline constexpr int most_depth = 64;
inline constexpr int most_reach = 32;

struct Params {
  device::conv::Operands operands;
  device::conv::Shape shape;
  /// Rows of cells in an image, the places that a row takes on the line, and the line's length.
  int rows, pitch;
  i64 line;
  /// One copy of a tile's inputs serves the shifts from `first_shift` to `reach` after it. With no reach,
  /// each shift has a copy of its own.
  int first_shift, reach;
  /// A tile has some of one group's channels, or several whole groups.
  int tile_cells, tile_phases, tile_channels, tile_groups;
  /// What tiles are numbered by, the fastest first, and how many there are in all.
  int channel_blocks, phase_blocks, row_phases, group_blocks;
  i64 tiles;
  int threads, lanes;
};

/// A HostKernel on Params: one thread's share of the tiles.
void compute_share(const void* params, std::int64_t thread);

}  // namespace tilesweep::conv::cpu
