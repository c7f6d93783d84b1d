// What the host tells the direct and col2im kernels.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/shape.cuh"

namespace tilesweep::device::conv {

struct DirectParams {
  Operands operands;
  Shape shape;
  Places places;
  /// Blocks of output channels in one group.
  Divisor group_blocks;
};

struct DirectConfig {
  int dtype, channels_last;
  /// A block of channels spans groups that have one input and one output channel each.
  int across_groups;
  int kernel, stride, padding, dilation;
  int first_shift, shifts;
  int cells, channel_block;
  /// Input channels that are loaded together.
  int depth;
  /// Elements in one access.
  int input_vector, weight_vector, output_vector;
  /// Whether a weight's neighbour in memory is the next tap, and not the next output channel.
  int weights_by_tap;
  int long_sums, wide;
};

/// Of the kernels that give each unit one output.
struct PointConfig {
  int dtype, channels_last, wide;
};

/// One run: some whole images, or a band of one image's rows. The columns are in the workspace.
struct Col2imParams {
  Operands operands;
  Shape shape;
  Places places;
  int first_image, first_row;
  /// The first image and input row that the columns hold.
  int held_image, held_row;
  /// Of the columns: by pixel, with `c` stepping through groups, and by a group's channel and tap.
  Strides pixel, tap;
};

}  // namespace tilesweep::device::conv
