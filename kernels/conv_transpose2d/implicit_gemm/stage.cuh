// Brings each step's weights and patch into a ring of stages in shared memory. A patch keeps the input's
// layout: its lines are pixels in NHWC, and channels in NCHW.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/tile.cuh"

namespace tilesweep::device::conv::gemm {

TS_DEVICE u8* signal_of(int stage) { return shared_memory() + 8 * stage; }
TS_DEVICE u8* weights_of(int stage) { return shared_memory() + header_bytes + stage * config.stage_bytes; }
TS_DEVICE u8* patch_of(int stage) { return weights_of(stage) + config.weight_bytes; }

TS_DEVICE int chunk_channels() { return config.depth_bytes / element_size(); }

TS_DEVICE Share patch_share() {
  return {config.channels_last ? config.slots : chunk_channels(),
          (config.channels_last ? chunk_channels() : config.slots) / config.input_vector,
          config.skewed ? 8 : 1};
}

/// Where a unit copies from in one pass, and how many pixels and channels the patch has from there on.
struct Source {
  const u8* address;
  int pixels, channels;
};

TS_DEVICE void place_sources(const GemmParams& p, const Tile& tile, int row_shift, Source* sources) {
  const Share share = patch_share();
  const int start = patch_start(p, tile, row_shift);
  TS_UNROLL
  for (int pass = 0; pass < share.passes(); ++pass) {
    const int along = share.vector(pass) * config.input_vector;
    const int slot = config.channels_last ? share.first_line() : along;
    const int own = config.channels_last ? along : share.first_line();
    const int channel = tile.group * p.shape.group_c + own;
    int image = start + slot;
    i64 index = i64{image} * p.shape.c + channel;
    int pixels = least(p.pixels - start, config.slots - config.zero_slots) - slot;
    if (!config.channels_last) {
      const int pixel = p.image_slots.peel(image) - skew_of(p, own);
      index = (i64{image} * p.shape.c + channel) * p.area + pixel;
      if (config.skewed && pixel >= p.area) pixels = 0;
    }
    sources[pass] = {p.operands.input + index * element_size(), pixels, p.shape.group_c - own};
  }
}

/// Copies one chunk of channels, and moves the sources on to the next.
TS_DEVICE void copy_patch(const GemmParams& p, Source* sources, u8* patch) {
  const Share share = patch_share();
  const int bytes = config.input_vector * element_size();
  const int pitch = config.channels_last ? p.shape.c : p.area;
  TS_UNROLL
  for (int pass = 0; pass < share.passes(); ++pass) {
    Source& source = sources[pass];
    const bool inside = (config.channels_last ? source.channels : source.pixels) > 0;
    const int valid_lines = inside ? (config.channels_last ? source.pixels : source.channels) : 0;
    u8* target = patch + share.first_line() * config.patch_pitch + share.vector(pass) * bytes;
    if (share.has_pass(pass)) {
      TS_UNROLL
      for (int line = 0; line < share.lines; line += share.down()) {
        if (!share.has_line(line)) break;
        copy_or_zero(bytes, target + line * config.patch_pitch,
                     source.address + i64{pitch} * (line * element_size()), line < valid_lines);
      }
    }
    source.address += i64{config.channels_last ? 1 : pitch} * config.depth_bytes;
    source.channels -= chunk_channels();
  }
}

/// Walks through a tile's steps and through the ring.
struct Cursor {
  int row_shift;
  int step = 0, chunk = 0, stage = 0, lap = 0;

  TS_DEVICE void advance(const GemmParams& p, const Tile& tile) {
    ++step;
    if (++chunk == p.tiling.chunks.value) {
      chunk = 0;
      row_shift -= tile.row_shifts.step;
    }
    if (++stage == p.stages) {
      stage = 0;
      lap ^= 1;
    }
  }
};

/// Starts the next step's copies. Past the last step it closes an empty batch, so that batches count steps.
TS_DEVICE void fetch(const GemmParams& p, const Tile& tile, int steps, Cursor& next, Source* sources) {
  if (next.step < steps) {
    copy_block(weights_of(next.stage),
               p.operands.workspace + i64{tile.first_step + next.step} * config.weight_bytes,
               config.weight_bytes, signal_of(next.stage));
    if (next.chunk == 0) place_sources(p, tile, next.row_shift, sources);
    copy_patch(p, sources, patch_of(next.stage));
    next.advance(p, tile);
  }
  close_copies();
}

}  // namespace tilesweep::device::conv::gemm
