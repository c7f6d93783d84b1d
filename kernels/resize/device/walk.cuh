// The walk schedule: each source row is filtered once, and registers hold the rows still in use. Both
// directions read the forward row table, which the cube keeps in shared memory.
#pragma once

#include "tilesweep/kernels/resize/device/columns.cuh"

namespace tilesweep::device::resize {

#define TS_ENTRY_WORDS row_entry_words(config.row_taps)

TS_DEVICE void load_row_entry(const u32* entry, u32* words) {
  const int width = least(TS_ENTRY_WORDS, 4);
  TS_UNROLL
  for (int i = 0; i < TS_ENTRY_WORDS; i += width) load_words(width * 4, entry + i, words + i);
}

/// Copies entries of the row table to the start of shared memory.
TS_DEVICE void share_row_table(const Params& p, int begin, int end) {
  u32* const shared = reinterpret_cast<u32*>(shared_memory());
  TS_KEEP_LOOP
  for (int i = unit_index(); i < (end - begin) * TS_ENTRY_WORDS; i += unit_count()) {
    shared[i] = p.row_table[i64{begin} * TS_ENTRY_WORDS + i];
  }
}

/// Loads the first source rows into `raw`, and gives the cube its part of the row table. In place, the
/// loads go first, so that they and the table are fetched together.
TS_DEVICE void start_walk(const Params& p, const Unit& unit, int first, int last, int table_begin,
                          int table_end, u32* raw) {
  if (config.staged) {
    share_row_table(p, table_begin, table_end);
    await_copies();
    barrier();
  }
  TS_UNROLL
  for (int i = 0; i < config.ahead * TS_ROW_WORDS; ++i) raw[i] = 0;
  TS_UNROLL
  for (int slot = 0; slot < config.ahead; ++slot) {
    if (first + slot <= last) load_row(unit, first + slot, raw + slot * TS_ROW_WORDS);
  }
  if (!config.staged) {
    TS_KEEP_LOOP
    for (int i = 0; i < p.prefetch; ++i) prefetch_row(p, unit, first + config.ahead + i);
    share_row_table(p, table_begin, table_end);
    barrier();
  }
}

/// Filters source row y, which `raw` holds, and refills `raw` with the row that is next due there.
TS_DEVICE void take_row(const Params& p, const Unit& unit, int y, int last, u32* raw, float* values) {
  float window[TS_WINDOW_VALUES];
  unpack_row(raw, window);
  filter_row(unit, window, values);
  if (y + config.ahead <= last) load_row(unit, y + config.ahead, raw);
  if (p.prefetch > 0) prefetch_row(p, unit, y + config.ahead + p.prefetch);
}

TS_DEVICE void run_walk_forward(const Params& p, const Unit& unit) {
  const Place& place = unit.place;
  int row = place.row_begin;
  int y = p.row_first.at(row);
  const int last = p.row_end.at(place.row_end - 1) - 1;
  u32 raw[config.ahead * TS_ROW_WORDS];
  start_walk(p, unit, y, last, row, place.row_end, raw);
  if (!place.active) return;

  // Unrolled until both rings have turned fully, so that no register ever shifts.
  const int turn = config.ahead % config.row_taps == 0   ? config.ahead
                   : config.row_taps % config.ahead == 0 ? config.row_taps
                                                         : config.row_taps * config.ahead;
  float ring[config.row_taps * TS_VALUES];
  const u32* entry = reinterpret_cast<const u32*>(shared_memory());
  int first_tap = y;
  TS_KEEP_LOOP
  for (;;) {
    TS_UNROLL
    for (int step = 0; step < turn; ++step, ++y) {
      take_row(p, unit, y, last, raw + step % config.ahead * TS_ROW_WORDS,
               ring + step % config.row_taps * TS_VALUES);
      TS_KEEP_LOOP
      while (first_tap + config.row_taps - 1 == y) {
        u32 words[TS_ENTRY_WORDS];
        load_row_entry(entry, words);
        float values[TS_VALUES];
        TS_UNROLL
        for (int i = 0; i < config.row_taps * TS_VALUES; ++i) {
          const int tap = i / TS_VALUES;
          const float value = ring[(step + 1 + tap) % config.row_taps * TS_VALUES + i % TS_VALUES];
          const float term = config.row_taps == 1 ? value : float_of(words[tap]) * value;
          values[i % TS_VALUES] = tap == 0 ? term : values[i % TS_VALUES] + term;
        }
        store_row(p, place, row, values);
        if (++row == place.row_end) return;
        first_tap = static_cast<int>(words[config.row_taps]);
        entry += TS_ENTRY_WORDS;
      }
    }
  }
}

/// Each gradient row adds to the `row_taps` written rows under its taps; the oldest is stored once no
/// later gradient row reaches it.
TS_DEVICE void run_walk_backward(const Params& p, const Unit& unit) {
  constexpr int never = 0x7fffffff;
  const Place& place = unit.place;
  int y = greatest(p.row_first.at(place.row_begin), 0);
  const int last = least(p.row_end.at(place.row_end - 1), p.source_rows) - 1;
  u32 raw[config.ahead * TS_ROW_WORDS];
  start_walk(p, unit, y, last, y, last + 1, raw);
  if (!place.active) return;

  float sums[config.row_taps * TS_VALUES];
  TS_UNROLL
  for (int i = 0; i < config.row_taps * TS_VALUES; ++i) sums[i] = 0;
  const u32* entry = reinterpret_cast<const u32*>(shared_memory());
  int first_tap = y <= last ? p.row_tap.at(y) : never;
  int row = least(first_tap, place.row_begin);
  TS_KEEP_LOOP
  for (;;) {
    TS_UNROLL
    for (int slot = 0; slot < config.ahead; ++slot, ++y) {
      TS_KEEP_LOOP
      while (row < first_tap) {
        if (row >= place.row_begin) store_row(p, place, row, sums);
        if (++row == place.row_end) return;
        TS_UNROLL
        for (int i = 0; i < config.row_taps * TS_VALUES; ++i) {
          sums[i] = i / TS_VALUES + 1 < config.row_taps ? sums[i + TS_VALUES] : 0;
        }
      }
      u32 words[TS_ENTRY_WORDS];
      load_row_entry(entry, words);
      float values[TS_VALUES];
      take_row(p, unit, y, last, raw + slot * TS_ROW_WORDS, values);
      TS_UNROLL
      for (int i = 0; i < config.row_taps * TS_VALUES; ++i) {
        sums[i] += float_of(words[i / TS_VALUES]) * values[i % TS_VALUES];
      }
      first_tap = y < last ? static_cast<int>(words[config.row_taps]) : never;
      entry += TS_ENTRY_WORDS;
    }
  }
}

}  // namespace tilesweep::device::resize
