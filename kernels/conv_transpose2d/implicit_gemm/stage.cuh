// Brings each step's weights and patch into a ring of stages in shared memory. A patch keeps the input's
// layout: its lines are pixels in NHWC, and channels in NCHW.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/tile.cuh"

namespace tilesweep::device::conv::gemm {

TS_DEVICE u8* signal_of(int stage) { return shared_memory() + 8 * stage; }
TS_DEVICE u8* weights_of(int stage) { return shared_memory() + header_bytes + stage * config.stage_bytes; }
TS_DEVICE u8* patch_of(int stage) { return weights_of(stage) + config.weight_bytes; }

TS_DEVICE void copy_patch(const GemmParams& p, const Tile& tile, int start, int chunk, u8* patch) {
  const Shape& s = p.shape;
  const int depth = config.depth_bytes / element_size();
  const int bytes = config.input_vector * element_size();
  const int lines = config.channels_last ? config.slots : depth;
  const int vectors = (config.channels_last ? depth : config.slots) / config.input_vector;
  // A unit keeps its place along the lines, so that its source moves by a constant.
  const int across = least(vectors, config.units);
  const int down = config.units / across;
  const int first_line = static_cast<int>(unit() / across);
  if (first_line >= down) return;
  const int pixels = least(p.pixels - start, config.slots - config.zero_slots);
  const int channels = s.group_c - chunk * depth;
  const int channel = tile.group * s.group_c + chunk * depth;
  const i64 line_bytes = i64{config.channels_last ? s.c : p.image_pixels.value} * element_size();

  TS_UNROLL
  for (int pass = 0; pass < vectors; pass += across) {
    const int along = (pass + static_cast<int>(unit() % across)) * config.input_vector;
    if (pass + across > vectors && along >= vectors * config.input_vector) break;
    i64 first = i64{start} * s.c + channel + along;
    if (!config.channels_last) {
      int image = start + along;
      const int pixel = p.image_pixels.peel(image);
      first = (i64{image} * s.c + channel) * p.image_pixels.value + pixel;
    }
    const bool inside = along < (config.channels_last ? channels : pixels);
    const int valid_lines = inside ? (config.channels_last ? pixels : channels) - first_line : 0;
    const u8* source = p.operands.input + first * element_size() + first_line * line_bytes;
    u8* target = patch + first_line * config.patch_pitch + along * element_size();
    TS_UNROLL
    for (int line = 0; line < lines; line += down) {
      if (line + down > lines && first_line + line >= lines) break;
      copy_or_zero(bytes, target + line * config.patch_pitch, source + line * line_bytes, line < valid_lines);
    }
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
TS_DEVICE void fetch(const GemmParams& p, const Tile& tile, int steps, Cursor& next) {
  if (next.step < steps) {
    copy_block(weights_of(next.stage),
               p.operands.workspace + i64{tile.first_step + next.step} * config.weight_bytes,
               config.weight_bytes, signal_of(next.stage));
    copy_patch(p, tile, patch_start(p, tile, next.row_shift), next.chunk, patch_of(next.stage));
    next.advance(p, tile);
  }
  close_copies();
}

}  // namespace tilesweep::device::conv::gemm
