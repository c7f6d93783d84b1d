// Rewrites the weights in the order in which the implicit GEMM stages them:
// [step][live pair][part][unit of depth][column of the block][16 bytes of input channels].
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/params.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/prelude.cuh"

namespace tilesweep::device::conv::pack {

TS_CONFIG(PackConfig);

/// The place of a set bit, which the exponent of a float gives on every platform.
TS_DEVICE int nth_bit(u64 bits, int n) {
  TS_KEEP_LOOP
  for (int i = 0; i < n; ++i) bits &= bits - 1;
  return static_cast<int>(bits_of(static_cast<float>(bits & -bits)) >> 23) - 127;
}

TS_DEVICE void run(const PackParams& p) {
  const Shape& s = p.shape;
  const Tiling& t = p.tiling;
  const bool wanted = global_unit() < p.count;
  // Neighbouring units read neighbouring weights: output channels in NHWC, and taps in NCHW.
  int rest = wanted ? static_cast<int>(global_unit()) : 0;
  int column = config.channels_last ? p.block.peel(rest) : 0;
  const int pair = p.pairs.peel(rest);
  const int row_shift = t.most_row_shifts.peel(rest);
  const int row_class = t.row_classes.peel(rest);
  if (!config.channels_last) column = p.block.peel(rest);
  const int channel_tile = t.channel_tiles.peel(rest);
  const int unit = p.depth_units.peel(rest);
  const int chunk = t.chunks.peel(rest);
  const int group = rest;

  int shift = nth_bit(p.live, pair);
  int phase_h = p.blocks.peel(shift) * p.block.value + column;
  const int channel = channel_tile * p.channels.value + p.channels.peel(phase_h);
  const int phase_w = p.phases_w.peel(phase_h);
  const RowShifts rows = t.row_shifts(s.h, row_class);
  const bool used = wanted && row_shift < rows.count;
  const int tap_h = used ? s.h.tap_at(row_class + phase_h, rows.first - row_shift * rows.step) : -1;
  const int tap_w = s.w.tap_at(phase_w, p.first_shift + shift);
  const bool exists = phase_h < p.phases_h && channel < s.group_out_c.value && tap_h >= 0 && tap_w >= 0;
  const int size = size_of(config.dtype);
  const int first = (chunk * p.depth_units.value + unit) * (depth_unit / size);
  const i64 source = s.weight.at(group * s.group_c + first, channel, tap_h, tap_w);
  const int step = t.first_step(group, channel_tile, row_class) + row_shift * t.chunks.value + chunk;
  const int part_units = p.depth_units.value * p.block.value;
  const i64 target =
      (i64{step} * p.pairs.value + pair) * config.parts * part_units + unit * p.block.value + column;

  await_inputs();
  admit_next_kernel();
  if (!used) return;
  u32 words[4] = {};
  TS_UNROLL
  for (int i = 0; i < depth_unit / size; ++i) {
    u32 bits = 0;
    if (exists && first + i < s.group_c)
      load_words(size, p.operands.weight + (source + i * s.weight.n) * size, &bits);
    words[i * size / 4] |= bits << (i * size % 4 * 8);
  }
  if (config.parts == 2) {
    u32 lows[4];
    TS_UNROLL
    for (int i = 0; i < 4; ++i) {
      lows[i] = low_part(words[i]);
      words[i] = high_part(words[i]);
    }
    store_vector<4>(p.operands.workspace + (target + part_units) * depth_unit, lows);
  }
  store_vector<4>(p.operands.workspace + target * depth_unit, words);
}

TS_KERNEL(conv_pack, PackParams, run)

}  // namespace tilesweep::device::conv::pack
