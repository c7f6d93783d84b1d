// One cube computes one tile; params.cuh describes the product.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/multiply.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/stage.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/store.cuh"

namespace tilesweep::device::conv::gemm {

/// Tiles that share their cells are neighbours, so that the input is read from memory once.
TS_DEVICE Tile own_tile(const GemmParams& p) {
  const Tiling& t = p.tiling;
  int rest = cube_index();
  const int channel_tile = t.channel_tiles.peel(rest);
  const int row_class = t.row_classes.peel(rest);
  const int group = t.groups.peel(rest);
  const int first_channel = channel_tile * config.channels;
  return {rest * tile_cells(),
          group,
          row_class,
          first_channel,
          p.shape.group_out_c.value - first_channel,
          t.row_shifts(p.shape.h, row_class),
          t.first_step(group, channel_tile, row_class)};
}

TS_DEVICE void run(const GemmParams& p) {
  const Tile tile = own_tile(p);
  const int steps = tile.row_shifts.count * p.tiling.chunks.value;
  if (unit_index() == 0) nan_flag() = 0;
  make_signals(signal_of(0), p.stages);
  await_inputs();
  if (tile.first_cell >= p.cells) return;
  admit_next_kernel();

  Cursor next{tile.row_shifts.first};
  Source sources[(config.slots + config.depth_bytes) / config.units + 1];
  const int ahead = p.stages - 1 - config.overlapped;
  TS_KEEP_LOOP
  for (int i = 0; i < ahead; ++i) fetch(p, tile, steps, next, sources);

  const int count = config.row_tiles * config.blocks * config.block / 2;
  float totals[count];
  float parts[count];
  start_from_bias(p, tile, totals);
  // Tensor cores round their sums towards zero, so the error of a long sum grows with its length.
  float* sums = config.long_sums ? parts : totals;
  Reader readers[config.row_tiles * readers_per_tile];

  const auto pin_sums = [&] {
    TS_UNROLL
    for (int i = 0; i < count && config.instruction == by_wgmma; ++i) pin(sums[i]);
  };
  // Copies are started while a wgmma is in flight: this step's last, or the previous step's.
  const bool drained = config.instruction == by_wgmma && !config.overlapped;
  if (config.overlapped) pin_sums();

  TS_KEEP_LOOP
  for (Cursor now{tile.row_shifts.first}; config.overlapped || steps > 0;) {
    if (now.chunk == 0) place_readers(p, tile, now.row_shift, readers);
    TS_UNROLL
    for (int i = 0; i < count && config.long_sums; ++i) parts[i] = 0;
    await_batch(ahead - 1, signal_of(now.stage), now.lap);
    barrier();
    if (drained) pin_sums();
    if (!drained) fetch(p, tile, steps, next, sources);
    if (config.instruction == by_fma) {
      multiply_by_fma(p, weights_of(now.stage), patch_of(now.stage), readers, sums);
    } else {
      multiply_on_tensor_cores(p, weights_of(now.stage), patch_of(now.stage), readers, sums);
    }
    if (drained) {
      fetch(p, tile, steps, next, sources);
      await_wgmma<0>();
      pin_sums();
    }
    TS_UNROLL
    for (int i = 0; i < count && config.long_sums; ++i) totals[i] += parts[i];
    now.advance(p, tile);
    // The one exit must hold the last wait, or the assembler makes every wgmma wait for the one before it.
    if (now.step == steps) {
      if (config.overlapped) await_wgmma<0>();
      pin_sums();
      break;
    }
  }

  store(p, tile, totals);
}

TS_KERNEL(conv_implicit_gemm, GemmParams, run)

}  // namespace tilesweep::device::conv::gemm
