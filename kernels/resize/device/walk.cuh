// The walk schedule: each source row is filtered once, and registers hold the rows still in use. Both
// directions read the forward row table, which the cube keeps in shared memory.
#pragma once

#include "tilesweep/kernels/resize/device/columns.cuh"
#include "tilesweep/kernels/resize/device/target.cuh"

namespace tilesweep::device::resize {

#define TS_ENTRY_WORDS row_entry_words(config.row_taps)

TS_DEVICE void load_row_entry(const u32* entry, u32* words) {
  TS_UNROLL
  for (int i = 0; i < TS_ENTRY_WORDS; i += 4) load_vector<4>(entry + i, words + i);
}

/// Starts copying the cube's entries of the row table to the start of shared memory.
TS_DEVICE void share_row_table(const Params& p, const Place& place) {
  const int first = config.schedule == walk_forward ? place.row_begin : place.source_first;
  const int end = config.schedule == walk_forward ? place.row_end : place.source_last + 1;
  const u32* const table = p.row_table + i64{first} * TS_ENTRY_WORDS;
  TS_KEEP_LOOP
  for (int i = unit_index() * 4; i < (end - first) * TS_ENTRY_WORDS; i += unit_count() * 4)
    copy_async(shared_memory() + i * 4, table + i);
}

TS_DEVICE void await_shared_memory() {
  await_copies();
  barrier();
}

/// Loads source rows from y on into `raw`. In place, they are fetched while the row table arrives.
TS_DEVICE void start_walk(const Unit& unit, int y, u32* raw) {
  if (config.staged) await_shared_memory();
  TS_UNROLL
  for (int i = 0; i < config.ahead * TS_ROW_WORDS; ++i) raw[i] = 0;
  TS_UNROLL
  for (int slot = 0; slot + 1 < config.ahead; ++slot) load_row(unit, y + slot, raw + slot * TS_ROW_WORDS);
  if (!config.staged) await_shared_memory();
}

/// Filters source row y, which is due in a slot of `raw`, after starting the loads for the slot that the
/// row before it has left. Refilling the same slot would need copies, which wait for the loads.
TS_DEVICE void take_row(const Params& p, const Unit& unit, int y, int slot, u32* raw, float* values) {
  load_row(unit, y + config.ahead - 1, raw + (slot + config.ahead - 1) % config.ahead * TS_ROW_WORDS);
  TS_UNROLL
  for (int b = 0; b < TS_BLOCKS; b += config.run_blocks) {
    if (config.reads_on) prefetch(window_in_row(unit, b, y + p.prefetch) + unit.blocks[b].middle);
  }
  u32 words[TS_ROW_WORDS];
  // The compiler splits a word of which only half is used as soon as it is loaded, which also waits.
  // Adding a zero that it cannot foresee keeps the word whole.
  const u32 zero = static_cast<u32>(unit.last_row) >> 31;
  TS_UNROLL
  for (int i = 0; i < TS_ROW_WORDS; ++i) {
    const int second = i % (config.loads * TS_LOAD_WORDS) * 2 + 1 - config.load_pad;
    const bool half = config.load_width > 1 && element_size() == 2 &&
                      (second == 0 || second == config.window * config.lanes);
    words[i] = pinned(raw[slot * TS_ROW_WORDS + i]) + (half ? zero : 0);
  }
  float window[TS_WINDOW_VALUES];
  unpack_row(words, window);
  filter_row(unit, window, values);
}

TS_DEVICE const u32* shared_row_table() {
  return reinterpret_cast<const u32*>(pinned_shared(shared_memory()));
}

TS_DEVICE void run_walk_forward(const Params& p, const Unit& unit) {
  const Place& place = unit.place;
  const int rows = pinned(place.row_end - place.row_begin);
  int y = at(p.row_first, place.row_begin) - place.source_first;
  u32 raw[config.ahead * TS_ROW_WORDS];
  start_walk(unit, y, raw);
  if (can_leave(place)) return;

  // Unrolled until both rings have turned fully, so that no register ever shifts.
  const int turn = config.ahead % config.row_taps == 0   ? config.ahead
                   : config.row_taps % config.ahead == 0 ? config.row_taps
                                                         : config.row_taps * config.ahead;
  float ring[config.row_taps * TS_VALUES];
  Target target = Target::of(p, place);
  const u32* const table = shared_row_table();
  int row = 0;
  int missing = config.row_taps;  // Source rows that the next written row still lacks.
  TS_KEEP_LOOP
  for (;; y += turn) {
    TS_UNROLL_BY(turn)
    for (int step = 0; step < turn; ++step) {
      take_row(p, unit, y + step, step % config.ahead, raw, ring + step % config.row_taps * TS_VALUES);
      TS_KEEP_LOOP
      for (--missing; missing == 0;) {
        u32 entry[TS_ENTRY_WORDS];
        load_row_entry(table + row * TS_ENTRY_WORDS, entry);
        float values[TS_VALUES];
        TS_UNROLL
        for (int i = 0; i < config.row_taps * TS_VALUES; ++i) {
          const int tap = i / TS_VALUES;
          const float value = ring[(step + 1 + tap) % config.row_taps * TS_VALUES + i % TS_VALUES];
          float& sum = values[i % TS_VALUES];
          sum = config.copies ? value : multiply_add(float_of(entry[tap]), value, tap == 0 ? 0 : sum);
        }
        store_row(p, place, target, values);
        if (++row == rows) return;
        missing = static_cast<int>(entry[config.row_taps]);
      }
    }
  }
}

/// A sum of the backward walk, once its oldest row has left.
TS_DEVICE float moved_sum(const float* sums, int i) {
  return i / TS_VALUES + 1 < config.row_taps ? sums[i + TS_VALUES] : 0;
}

TS_DEVICE void move_sums(float* sums) {
  TS_UNROLL
  for (int i = 0; i < config.row_taps * TS_VALUES; ++i) sums[i] = moved_sum(sums, i);
}

/// The multiply-adds can move the sums for nothing.
template <bool move>
TS_DEVICE void add_to_sums(const u32* entry, const float* values, float* sums) {
  TS_UNROLL
  for (int i = 0; i < config.row_taps * TS_VALUES; ++i) {
    sums[i] = multiply_add(float_of(entry[i / TS_VALUES]), values[i % TS_VALUES],
                           move ? moved_sum(sums, i) : sums[i]);
  }
}

/// Each gradient row adds to the `row_taps` written rows under its taps; the oldest is stored once no
/// later gradient row reaches it.
TS_DEVICE void run_walk_backward(const Params& p, const Unit& unit) {
  const Place& place = unit.place;
  const bool reached =
      at(p.row_first, place.row_begin) < least(at(p.row_end, place.row_end - 1), p.source_rows) &&
      at(p.row_end, place.row_end - 1) > 0;
  u32 raw[config.ahead * TS_ROW_WORDS];
  start_walk(unit, 0, raw);
  if (can_leave(place)) return;

  float sums[config.row_taps * TS_VALUES];
  TS_UNROLL
  for (int i = 0; i < config.row_taps * TS_VALUES; ++i) sums[i] = 0;
  Target target = Target::of(p, place);
  const u32* const table = shared_row_table();
  const int rows = pinned(place.row_end - place.row_begin);
  const int first_tap = reached ? at(p.row_tap, place.source_first) - place.row_begin : 0;
  int row = least(first_tap, 0);   // The oldest row of `sums`, from the cube's first.
  int finished = first_tap - row;  // Rows that the next gradient row leaves behind.
  TS_KEEP_LOOP
  for (int y = reached ? 0 : unit.last_row + 1; y <= unit.last_row; y += config.ahead) {
    TS_UNROLL_BY(config.ahead)
    for (int slot = 0; slot < config.ahead; ++slot) {
      if (y + slot > unit.last_row) break;
      TS_KEEP_LOOP
      for (int left = finished; left > 0; --left) {
        if (row++ >= 0) store_row(p, place, target, sums);
        if (!config.skips_rows) break;
        move_sums(sums);
      }
      u32 entry[TS_ENTRY_WORDS];
      load_row_entry(table + (y + slot) * TS_ENTRY_WORDS, entry);
      float values[TS_VALUES];
      take_row(p, unit, y + slot, slot, raw, values);
      const bool move = !config.skips_rows && finished > 0;
      move ? add_to_sums<true>(entry, values, sums) : add_to_sums<false>(entry, values, sums);
      finished = static_cast<int>(entry[config.row_taps]);
    }
  }
  TS_KEEP_LOOP
  for (; row < rows; ++row) {
    if (row >= 0) store_row(p, place, target, sums);
    move_sums(sums);
  }
}

}  // namespace tilesweep::device::resize
