// Sends a tile's sums through shared memory, so that they leave in the order of the output's memory. They are
// staged as [line][cell][horizontal phase][channel of the pixel]: a line is a vertical phase, and in NCHW
// also a channel.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/tile.cuh"

namespace tilesweep::device::conv::gemm {

/// A cell's first output in this tile, and the rows and columns of the output from there on.
struct alignas(16) Corner {
  i64 offset;
  int rows, columns;
};

TS_DEVICE int& nan_flag() { return *reinterpret_cast<int*>(shared_memory() + 8 * max_stages); }
TS_DEVICE Corner* corners() { return reinterpret_cast<Corner*>(shared_memory() + header_bytes); }

struct Column {
  int phase_h, phase_w, channel;

  TS_DEVICE static Column at(u32 index) {
    return {static_cast<int>(index / (config.channels * config.phases_w)),
            static_cast<int>(index / config.channels % config.phases_w),
            static_cast<int>(index % config.channels)};
  }

  /// This unit's column `which`, 0 or 1, of eight. Where the eight share a phase, the division is at compile
  /// time.
  TS_DEVICE static Column own(int eight, int which) {
    const int within = lane() % 4 * 2 + which;
    if (config.channels % 8 != 0) return at(8 * eight + within);
    Column column = at(8 * eight);
    column.channel += within;
    return column;
  }

  TS_DEVICE u8* staged(int cell) const {
    const int line = config.channels_last ? phase_h : phase_h * config.channels + channel;
    const int along = config.channels_last ? phase_w * config.channels + channel : phase_w;
    return shared_memory() + header_bytes + tile_cells() * sizeof(Corner) + line * config.line_pitch +
           cell * config.cell_pitch + along * element_size();
  }

  TS_DEVICE bool exists(const Tile& tile, const Corner& corner) const {
    return (phase_h < corner.rows) & (phase_w < corner.columns) & (channel < tile.channels);
  }
};

TS_DEVICE Place place_of(const GemmParams& p, const Tile& tile, int cell_index, Column column) {
  const Cell cell = cell_at(p, tile.first_cell + cell_index);
  return {cell.image, tile.group * p.shape.group_out_c.value + tile.first_channel + column.channel,
          cell.y * p.shape.h.stride.value + tile.row_class + column.phase_h,
          cell.x * config.phases_w + column.phase_w};
}

TS_DEVICE void start_from_bias(const GemmParams& p, const Tile& tile, float* sums) {
  TS_UNROLL
  for (int i = 0; i < unit_sums(); ++i) sums[i] = 0;
  if (p.operands.bias == nullptr) return;
  const int first = tile.group * p.shape.group_out_c.value + tile.first_channel;
  TS_UNROLL
  for (int j = 0; j < row_sums() / 2; ++j) {
    const int channel = least(Column::own(j / 2, j % 2).channel, tile.channels - 1);
    const float bias = load_element(config.dtype, p.operands.bias, first + channel);
    TS_UNROLL
    for (int r = 0; r < 2 * config.row_tiles; ++r)
      sums[r / 2 * row_sums() + j / 2 * 4 + r % 2 * 2 + j % 2] = bias;
  }
}

TS_DEVICE void stage_sums(const float* sums) {
  // A unit often holds two outputs that are neighbours in memory: two channels, or two horizontal phases.
  const bool paired =
      config.channels_last ? config.channels % 2 == 0 : config.channels % 8 == 0 && config.phases_w % 2 == 0;
  bool nan = false;
  TS_UNROLL
  for (int i = 0; i < unit_sums(); ++i) {
    const int eight = i % row_sums() / 4;
    const bool second = config.channels_last ? i % 2 == 1 : Column::at(8 * eight).phase_w % 2 == 1;
    if (8 * eight >= tile_columns() || (paired && second)) continue;
    const float values[2] = {sums[i],
                             sums[paired ? i + (config.channels_last ? 1 : config.channels / 2) : i]};
    const Column column = Column::own(eight, i % 2);
    if (8 * eight + 8 > tile_columns() && column.phase_h >= config.phases_h) continue;
    nan |= (values[0] != values[0]) | (values[1] != values[1]);
    store_elements(config.dtype, paired ? 2 : 1,
                   column.staged(first_row(i / row_sums()) + i / 2 % 2 * 8 + lane() / 4), values);
  }
  if (nan) nan_flag() = 1;
}

/// The product has terms that the convolution lacks: zero weights where a phase has no tap, zero pixels
/// outside the image, and the low parts of f32. With an infinite or NaN operand they make a NaN, so each is
/// checked.
TS_DEVICE void recompute_nans(const GemmParams& p, const Tile& tile) {
  TS_KEEP_LOOP
  for (int i = unit_index(); i < tile_cells() * tile_columns(); i += config.units) {
    const int cell = i % tile_cells();
    const Column column = Column::at(i / tile_cells());
    const float value = load_element(config.dtype, column.staged(cell), 0);
    if (value == value || !column.exists(tile, corners()[cell])) continue;
    store_element(config.dtype, column.staged(cell), 0,
                  point_sum(config.dtype, p.shape, p.operands, place_of(p, tile, cell, column)));
  }
}

TS_DEVICE void write_vector(const GemmParams& p, const Tile& tile, int cell, Corner corner, Column column) {
  const int bytes = config.output_vector * element_size();
  u32 words[4];
  load_words(bytes, column.staged(cell), words);
  const Strides& out = p.shape.output;
  const i64 within = (config.phases_h > 1 ? column.phase_h * out.y : 0) +
                     (config.channels_last ? i64{column.phase_w} * p.shape.out_c + column.channel
                                           : column.channel * out.c + column.phase_w);
  u8* target = pinned_global(p.operands.output + (corner.offset + within) * element_size());
  if (column.exists(tile, corner)) store_words(bytes, target, words);
}

TS_DEVICE void write_staged(const GemmParams& p, const Tile& tile) {
  const int vector = config.output_vector;
  const int run = config.phases_w * (config.channels_last ? config.channels : 1);
  // A unit keeps its column and walks through cells, or keeps its cell and walks through lines.
  const bool by_cell = config.channels_last && run % vector == 0;
  const Share share = by_cell ? Share{tile_cells(), tile_columns() / vector}
                              : Share{tile_columns() / run, tile_cells() * run / vector};
  TS_KEEP_LOOP
  for (int pass = 0; pass < share.passes(); ++pass) {
    if (!share.has_pass(pass)) break;
    const u32 along = share.vector(pass) * vector;
    const int own_cell = by_cell ? 0 : static_cast<int>(along / run);
    const Corner own = corners()[own_cell];
    TS_UNROLL_BY(8)
    for (int step = 0; step < share.lines; step += share.down()) {
      if (share.lines % share.down() != 0 && !share.has_line(step)) break;
      const int line = share.first_line() + step;
      const int phase_h =
          config.phases_h > 1 ? static_cast<int>(static_cast<u32>(line) / config.channels) : 0;
      const Column column = by_cell                ? Column::at(along)
                            : config.channels_last ? Column::at(line * run + along % run)
                                                   : Column{phase_h, static_cast<int>(along % run),
                                                            line - phase_h * config.channels};
      write_vector(p, tile, by_cell ? line : own_cell, by_cell ? corners()[line] : own, column);
    }
  }
}

/// Overwrites the ring of stages.
TS_DEVICE void store(const GemmParams& p, const Tile& tile, const float* sums) {
  barrier();
  TS_KEEP_LOOP
  for (int cell = unit_index(); cell < tile_cells(); cell += config.units) {
    const Place place = place_of(p, tile, cell, {});
    corners()[cell] = {p.shape.output.at(place.image, place.channel, place.row, place.column),
                       tile.first_cell + cell < p.cells ? p.shape.h.out - place.row : 0,
                       p.shape.w.out - place.column};
  }
  stage_sums(sums);
  barrier();
  if (nan_flag() != 0) {
    recompute_nans(p, tile);
    barrier();
  }
  write_staged(p, tile);
}

}  // namespace tilesweep::device::conv::gemm
