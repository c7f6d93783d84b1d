// The implicit GEMM. A row of the product is a cell, counted through all images. A tile's columns are
// (vertical phase, horizontal phase, output channel), cut into blocks as wide as one matrix instruction.
//
// A step of the sum is one vertical shift and one chunk of input channels. It stages a patch: the run of
// input pixels that the tile's cells read, which serves every horizontal shift. A pair of a horizontal shift
// and a block is live if a tap joins them, and only live pairs have weights and are multiplied.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/shape.cuh"

namespace tilesweep::device::conv {

/// The values of Config::instruction.
constexpr int by_fma = 0;
constexpr int by_mma = 1;
constexpr int by_wgmma = 2;

/// Operands are laid out in units of this many bytes of input channels. One instruction takes two.
constexpr int depth_unit = 16;
/// Shared memory starts with the stages' signals and a flag.
constexpr int header_bytes = 128;
constexpr int max_stages = 8;
constexpr int max_pairs = 64;

struct GemmConfig {
  int dtype, channels_last, instruction;
  /// Each 32 units own `row_tiles` tiles of 16 cells, with all their columns.
  int units, row_tiles;
  int phases_h, phases_w, channels;
  int block, blocks, first_shift, shifts;
  /// Bit shift·blocks + block is set for a live pair.
  int live_low, live_high;
  /// 2 where f32 operands are split into a high and a low part for the tensor cores.
  int parts;
  int depth_bytes, weight_bytes, stage_bytes;
  /// Pixels in a patch, of which the last `zero_slots` are zero; bytes from one line of it to the next.
  int slots, zero_slots, patch_pitch;
  /// In NCHW: at shift 0, each eight cells read eight pixels that are one aligned vector of the patch.
  int aligned_cells;
  /// In NCHW, for images that are no whole number of vectors: each is copied from the start of its first
  /// vector, so a channel's pixels lie in the patch as far past a multiple of 8 as they do in memory.
  int skewed;
  /// Elements in one access.
  int input_vector, output_vector;
  /// The staged output: bytes from one cell, and from one line of cells, to the next.
  int cell_pitch, line_pitch;
  int long_sums;
  /// The last wgmma of a step stays in flight through the next one's barrier, and holds its stage for as
  /// long. The assembler allows it only if every tile has a step, and each step starts with a shift that is
  /// live for every block.
  int overlapped, lead_shift;
};

/// `count` vertical shifts, from `first` downwards.
struct RowShifts {
  int first, step, count;
};

struct Tiling {
  /// Of the grid of cells, which is at least as large as the input.
  Divisor height, width;
  /// Tiles along the columns: by vertical phase, by block of channels, and by group.
  Divisor row_classes, channel_tiles, groups;
  Divisor chunks, most_row_shifts;
  /// For a tile that has all vertical phases; its count is 0 where each has its own tiles.
  RowShifts merged;

  TS_DEVICE RowShifts row_shifts(const Axis& h, int row_class) const {
    if (merged.count > 0) return merged;
    const Taps taps = h.taps_of_phase(row_class);
    return {taps.input, h.input_step.value, taps.count};
  }

  /// The packed weights hold one image of a stage's weights for each step of each tile of columns.
  TS_DEVICE int first_step(int group, int channel_tile, int row_class) const {
    return ((group * channel_tiles.value + channel_tile) * row_classes.value + row_class) *
           most_row_shifts.value * chunks.value;
  }
};

struct GemmParams {
  Operands operands;
  Shape shape;
  Tiling tiling;
  int cells;
  /// Patches count pixels through all images, of which each takes `image_slots`: its area, and more if
  /// skewed.
  int pixels, area;
  Divisor image_slots;
  int stages;
};

struct PackConfig {
  int dtype, channels_last, parts;
};

struct PackParams {
  Operands operands;
  Shape shape;
  Tiling tiling;
  int count;
  Divisor block, pairs, depth_units, channels, phases_w, blocks;
  int phases_h, first_shift;
  u64 live;
};

/// Rounds to the 11 bits that a tensor core reads of an f32 operand.
TS_DEVICE u32 high_part(u32 bits) { return (bits + 0x1000) & 0xffffe000; }
TS_DEVICE u32 low_part(u32 bits) { return bits_of(float_of(bits) - float_of(high_part(bits))); }

}  // namespace tilesweep::device::conv
