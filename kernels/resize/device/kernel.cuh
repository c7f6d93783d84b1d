// The resize kernel, forward and backward.
#pragma once

#include "tilesweep/kernels/resize/device/flat.cuh"
#include "tilesweep/kernels/resize/device/walk.cuh"

namespace tilesweep::device::resize {

/// One written row from its loaded source rows. The vertical pass goes first, so that there is only one
/// horizontal pass.
TS_DEVICE void combine_rows(const Unit& unit, const u32* raw, const u32* entry, float* values) {
  float sums[TS_WINDOW_VALUES];
  TS_UNROLL_BY(config.row_taps)
  for (int tap = 0; tap < config.row_taps; ++tap) {
    float window[TS_WINDOW_VALUES];
    unpack_row(raw + tap * TS_ROW_WORDS, window);
    const float weight = config.copies ? 1 : float_of(entry[tap]);
    TS_UNROLL
    for (int i = 0; i < TS_WINDOW_VALUES; ++i) {
      const float before = tap == 0 ? 0 : sums[i];
      const bool unread = config.row_padding && weight == 0;
      sums[i] = config.copies ? window[i] : unread ? before : multiply_add(weight, window[i], before);
    }
  }
  filter_row(unit, sums, values);
}

/// The direct schedule: nothing is kept between rows, and all loads of `ahead` rows are in flight at once.
TS_DEVICE void run_direct(const Params& p, const Unit& unit) {
  const Place& place = unit.place;
  u32 raw[config.ahead * config.row_taps * TS_ROW_WORDS];
  TS_UNROLL
  for (int i = 0; i < config.ahead * config.row_taps * TS_ROW_WORDS; ++i) raw[i] = 0;
  Target target = Target::of(p, place);
  TS_KEEP_LOOP
  for (int batch = place.row_begin; batch < place.row_end; batch += config.ahead) {
    u32 entries[config.ahead * TS_ENTRY_WORDS];
    TS_UNROLL_BY(config.ahead)
    for (int slot = 0; slot < config.ahead; ++slot) {
      const int row = least(batch + slot, place.row_end - 1);
      const int first = at(p.row_first, row) - place.source_first;
      TS_UNROLL_BY(config.row_taps)
      for (int tap = 0; tap < config.row_taps; ++tap) {
        load_row(unit, first + tap, raw + (slot * config.row_taps + tap) * TS_ROW_WORDS);
      }
      if (!config.copies)
        load_row_entry(p.row_table + i64{row} * TS_ENTRY_WORDS, entries + slot * TS_ENTRY_WORDS);
    }
    TS_UNROLL_BY(config.ahead)
    for (int slot = 0; slot < config.ahead; ++slot) {
      float values[TS_VALUES];
      combine_rows(unit, raw + slot * config.row_taps * TS_ROW_WORDS, entries + slot * TS_ENTRY_WORDS,
                   values);
      if (slot == 0 || batch + slot < place.row_end) store_row(p, place, target, values);
    }
  }
}

/// Adds a block's share of one source row to `totals`. The sums are of any length, so f32 holds only
/// short pieces of them.
TS_DEVICE void add_long_row(const Params& p, const Unit& unit, int block, int y, float row_weight,
                            double* totals) {
  constexpr int piece = 32;
  const int width = weight_vector_words(p.column_taps);
  const float* const weights = p.column_table + i64{unit.blocks[block].entry} * width;
  const u8* const row = window_in_row(unit, block, y);
  TS_KEEP_LOOP
  for (int begin = 0; begin < p.column_taps; begin += piece) {
    float sums[config.lanes];
    TS_UNROLL
    for (int lane = 0; lane < config.lanes; ++lane) sums[lane] = 0;
    for (int tap = begin; tap < least(begin + piece, p.column_taps); ++tap) {
      const float weight = weights[i64{tap / 4} * p.column_entries * 4 + tap % 4];
      TS_UNROLL
      for (int lane = 0; lane < config.lanes; ++lane) {
        if (!lane_exists(unit.place, lane)) continue;
        const u8* const origin = row + Offset::of(lane).bytes(unit.source.image_bytes);
        const float value = load_element(config.dtype, origin, tap * config.channels);
        if (weight != 0) sums[lane] += weight * value;
      }
    }
    TS_UNROLL
    for (int lane = 0; lane < config.lanes; ++lane) totals[lane] += row_weight * sums[lane];
  }
}

/// The loop schedule, for windows too large for registers: the backward of a steep upsample.
TS_DEVICE void run_loop(const Params& p, const Unit& unit) {
  Target target = Target::of(p, unit.place);
  TS_KEEP_LOOP
  for (int row = unit.place.row_begin; row < unit.place.row_end; ++row) {
    const u32* const entry = p.row_table + i64{row} * row_entry_words(p.row_taps);
    const int first = at(p.row_first, row) - unit.place.source_first;
    double totals[TS_VALUES];
    TS_UNROLL
    for (int i = 0; i < TS_VALUES; ++i) totals[i] = 0;
    TS_KEEP_LOOP
    for (int tap = 0; tap < p.row_taps; ++tap) {
      const float weight = float_of(entry[tap]);
      if (weight == 0) continue;
      TS_UNROLL
      for (int block = 0; block < TS_BLOCKS; ++block) {
        add_long_row(p, unit, block, first + tap, weight, totals + block * config.lanes);
      }
    }
    float values[TS_VALUES];
    TS_UNROLL
    for (int i = 0; i < TS_VALUES; ++i) values[i] = static_cast<float>(totals[i]);
    store_row(p, unit.place, target, values);
  }
}

TS_DEVICE void run_rows(const Params& p, const Place& place) {
  Block blocks[TS_BLOCKS];
  float weights[TS_BLOCKS * TS_BLOCK_WEIGHTS];
  TS_UNROLL
  for (int b = 0; b < TS_BLOCKS; ++b) {
    blocks[b] = find_block(p, place, b);
    if (weighs_own()) load_weights(p, blocks[b], weights + b * TS_BLOCK_WEIGHTS);
  }
  if (config.schedule == walk_forward || config.schedule == walk_backward) share_row_table(p, place);
  prefetch_rows(p, place, blocks);
  await_inputs();
  const Source source = open_source(p, place);
  TS_UNROLL
  for (int b = 0; b < TS_BLOCKS; ++b) aim_block(p, source, blocks[b]);
  const Unit unit{place, source, pinned(place.source_last - place.source_first), blocks, weights};

  if (config.schedule == walk_forward) return run_walk_forward(p, unit);
  if (config.schedule == walk_backward) return run_walk_backward(p, unit);
  if (config.staged) await_shared_memory();
  if (can_leave(place)) return;
  if (config.schedule == direct) return run_direct(p, unit);
  run_loop(p, unit);
}

TS_DEVICE void run(const Params& p) {
  if (config.schedule == flat) return run_flat(p);
  const Place place = find_place(p);
  if (place.first_image >= p.images) return;
  prefetch_burst(p);
  run_rows(p, place);
  if (config.bulk) send_outbox(p, place);
}

TS_KERNEL(tilesweep_resize, Params, run)

}  // namespace tilesweep::device::resize
