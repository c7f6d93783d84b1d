// What all parts of the implicit GEMM kernel know of a cube's tile.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/params.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/prelude.cuh"

namespace tilesweep::device::conv::gemm {

TS_CONFIG(GemmConfig);

TS_DEVICE int element_size() { return size_of(config.dtype); }
TS_DEVICE int tile_cells() { return config.units / 2 * config.row_tiles; }
TS_DEVICE int tile_columns() { return config.phases_h * config.phases_w * config.channels; }
/// A unit's sums for one tile of 16 cells, and for all of them.
TS_DEVICE int row_sums() { return config.blocks * config.block / 2; }
TS_DEVICE int unit_sums() { return config.row_tiles * row_sums(); }
TS_DEVICE u32 unit() { return static_cast<u32>(unit_index()) % config.units; }
TS_DEVICE int lane() { return static_cast<int>(unit() % 32); }
/// The first cell, within the tile, of one of this unit's tiles of 16.
TS_DEVICE int first_row(int row_tile) {
  return (static_cast<int>(unit() / 32) * config.row_tiles + row_tile) * 16;
}

TS_DEVICE u64 live_pairs() {
  return u64{static_cast<u32>(config.live_high)} << 32 | static_cast<u32>(config.live_low);
}
TS_DEVICE bool is_live(int shift, int block) {
  return (live_pairs() >> (shift * config.blocks + block) & 1) != 0;
}
TS_DEVICE bool is_live(int shift) {
  return (live_pairs() >> (shift * config.blocks) & ~u64{0} >> (max_pairs - config.blocks)) != 0;
}

TS_DEVICE int pairs_before(int shift) {
  int count = 0;
  TS_UNROLL
  for (int bit = 0; bit < max_pairs; ++bit)
    count += bit < shift * config.blocks && (live_pairs() >> bit & 1) != 0;
  return count;
}

/// Shares `lines` lines of `vectors` vectors among the cube. A unit keeps its place along the lines, in each
/// of a few passes, and steps down through them, so that its addresses move by constants.
struct Share {
  int lines, vectors;
  /// What down() is a multiple of.
  int period = 1;

  TS_DEVICE int across() const { return least(vectors, config.units / period); }
  TS_DEVICE int down() const { return config.units / across() / period * period; }
  TS_DEVICE int passes() const { return (vectors + across() - 1) / across(); }
  TS_DEVICE int first_line() const { return down() == 1 ? 0 : static_cast<int>(unit() / across()); }
  TS_DEVICE int vector(int pass) const { return pass * across() + static_cast<int>(unit() % across()); }
  TS_DEVICE bool has_pass(int pass) const {
    return static_cast<int>(unit()) < down() * across() &&
           ((pass + 1) * across() <= vectors || vector(pass) < vectors);
  }
  /// `step` is a multiple of down().
  TS_DEVICE bool has_line(int step) const { return step + down() <= lines || first_line() + step < lines; }
};

TS_DEVICE int skew_of(const GemmParams& p, int channel) {
  return config.skewed ? channel % 8 * (p.area % 8) % 8 : 0;
}

struct Tile {
  int first_cell, group, row_class;
  /// Within the group: the first output channel, and how many there are from it on.
  int first_channel, channels;
  RowShifts row_shifts;
  int first_step;
};

struct Cell {
  int image, y, x;
};

TS_DEVICE Cell cell_at(const GemmParams& p, int index) {
  const int x = p.tiling.width.peel(index);
  const int y = p.tiling.height.peel(index);
  return {index, y, x};
}

/// The first input pixel of the patch for one vertical shift: the first that is not before the cell which the
/// tile reads first. No run of cells holds more pixels than cells, so the patch holds all that the tile
/// reads.
TS_DEVICE int patch_start(const GemmParams& p, const Tile& tile, int row_shift) {
  const Cell cell = cell_at(
      p, clamped(tile.first_cell + row_shift * p.tiling.width.value + config.first_shift, 0, p.cells));
  const int start =
      cell.image * p.image_slots.value + least(cell.y * p.shape.w.in + least(cell.x, p.shape.w.in), p.area);
  return config.channels_last ? start : start & ~7;
}

}  // namespace tilesweep::device::conv::gemm
