// The horizontal pass, which every schedule and both directions share.
#pragma once

#include "tilesweep/kernels/resize/device/pool.cuh"

namespace tilesweep::device::resize {

#define TS_LOAD_WORDS words_in(config.load_width* size_of(config.dtype))
#define TS_ROW_WORDS (TS_BLOCKS * config.loads * TS_LOAD_WORDS)
#define TS_WINDOW_VALUES (TS_BLOCKS * config.window * config.lanes)
#define TS_BLOCK_WEIGHTS ((config.pixels * config.pixel_weights + 3) / 4 * 4)

/// Where a block's window lies in a source row, in elements.
struct Block {
  int start;
  int limit;          ///< With `masked`, nothing is loaded from here on.
  int entry;          ///< In the column table.
  int middle;         ///< With `reads_on`, bytes from the start to what is prefetched.
  const u8* address;  ///< Of the start, in the cube's first source row.
};

/// What a unit knows for all its rows.
struct Unit {
  Place place;
  Source source;
  int last_row;  ///< Of the source, from the cube's first.
  const Block* blocks;
  const float* weights;
};

/// Whether a unit holds column weights.
TS_DEVICE bool weighs_own() { return !config.copies && !pooled() && config.schedule != loop; }

TS_DEVICE Block find_block(const Params& p, const Place& place, int block) {
  if (pooled()) return {pooled_run_start(p, place, block)};
  const int run = least(place.run + block / config.run_blocks * p.span.value, p.row_runs - 1);
  const u32 element = run_start(run) + block % config.run_blocks;
  const int group = config.run_blocks > 1 ? static_cast<int>(element / config.channels) : run;
  const int channel = config.run_blocks > 1 ? static_cast<int>(element % config.channels) : place.channel;
  const int pixel = group * config.pixels;
  const int limit = config.periodic ? p.source_width : clamped(at(p.column_end, pixel), 0, p.source_width);
  const int entry = least(group, p.regular_first) + greatest(group - p.regular_end + 1, 0);
  return {window_start(p, pixel) * config.channels + channel - config.load_pad, limit * config.channels,
          config.periodic ? entry : group};
}

TS_DEVICE void load_weights(const Params& p, const Block& block, float* weights) {
  const int count = config.pixels * config.pixel_weights;
  const int width = weight_vector_words(count);
  TS_UNROLL
  for (int first = 0; first < count; first += width) {
    u32 words[4];
    load_words(width * 4, p.column_table + (i64{first / width} * p.column_entries + block.entry) * width,
               words);
    TS_UNROLL
    for (int i = 0; i < width; ++i) weights[first + i] = float_of(words[i]);
  }
}

/// The element of a source row that is prefetched for a block.
TS_DEVICE int window_middle(const Params& p, const Block& block) {
  const int middle = block.start + config.load_pad + config.window / 2 * config.channels;
  return clamped(middle, 0, p.source_row - 1);
}

TS_DEVICE void aim_block(const Params& p, const Source& source, Block& block) {
  const i64 bytes = source.origin + i64{block.start} * element_size();
  block.address = config.staged ? pinned_shared(shared_memory() + bytes) : pinned_global(p.input + bytes);
  if (config.reads_on) block.middle = pinned((window_middle(p, block) - block.start) * element_size());
  if (!config.masked) return;
  block.start = pinned(block.start);
  block.limit = pinned(block.limit);
}

/// A block's window in source row y, counted from the cube's first. A row outside the cube's gives the
/// nearest one inside, which is how the edges clamp.
TS_DEVICE const u8* window_in_row(const Unit& unit, int block, int y) {
  const u32 row = greatest(least(y, unit.last_row), 0);
  const u8* const first = unit.blocks[block].address;
  return config.staged ? first + row * unit.source.row_bytes
                       : pinned_global(first + u64{row} * unit.source.row_bytes);
}

/// Loads one source row's windows. Words that are masked keep their value, so they must start as zero.
TS_DEVICE void load_row(const Unit& unit, int y, u32* raw) {
  TS_UNROLL
  for (int b = 0; b < TS_BLOCKS; ++b) {
    const Block& block = unit.blocks[b];
    const u8* const window = window_in_row(unit, b, y);
    TS_UNROLL
    for (int load = 0; load < config.loads; ++load) {
      const Offset offset = Offset::of(load * config.load_width);
      const bool inside = static_cast<u32>(block.start + offset.in_row) < static_cast<u32>(block.limit);
      if ((config.masked && !inside) || !lane_exists(unit.place, offset.lane)) continue;
      load_words(config.load_width * element_size(), window + offset.bytes(unit.source.image_bytes),
                 raw + (b * config.loads + load) * TS_LOAD_WORDS);
    }
  }
}

/// Asks the last-level cache for the middle of each run's windows in the cube's first rows. That cache is
/// coherent, so this may come before await_inputs().
TS_DEVICE void prefetch_rows(const Params& p, const Place& place, const Block* blocks) {
  const u8* row =
      p.input + place.image * p.source_image_bytes + i64{place.source_first} * p.source_row * element_size();
  TS_KEEP_LOOP
  for (int left = least(p.prefetch, place.source_last - place.source_first + 1); left > 0; --left) {
    TS_UNROLL
    for (int b = 0; b < TS_BLOCKS; b += config.run_blocks) {
      prefetch(row + i64{window_middle(p, blocks[b])} * element_size());
    }
    row += i64{p.source_row} * element_size();
  }
}

/// Unpacks a loaded row as [block][window pixel][lane]. With `copies`, the floats only carry bits.
TS_DEVICE void unpack_row(const u32* raw, float* window) {
  const int block_values = config.window * config.lanes;
  TS_UNROLL
  for (int i = 0; i < TS_WINDOW_VALUES; ++i) {
    const int index = config.load_pad + i % block_values;
    const int load = i / block_values * config.loads + index / config.load_width;
    const u32 bits = element_bits(config.dtype, raw + load * TS_LOAD_WORDS, index % config.load_width);
    window[i] = config.copies ? float_of(bits) : decode(config.dtype, bits);
  }
}

template <bool skip_zeros>
TS_DEVICE void weigh_window(const Unit& unit, const float* window, float* values) {
  TS_UNROLL
  for (int i = 0; i < TS_VALUES; ++i) {
    const int lane = i % config.lanes;
    const int pixel = i / config.lanes % config.pixels;
    const int block = i / config.lanes / config.pixels;
    const int first = (pixel * config.phase.step + config.phase.first) / config.phase.denominator;
    const int end = (pixel * config.phase.step + config.phase.end) / config.phase.denominator;
    const float* const weights = unit.weights + block * TS_BLOCK_WEIGHTS + pixel * config.pixel_weights;
    float sum = 0;
    TS_UNROLL
    for (int tap = 0; tap < config.pixel_weights; ++tap) {
      if (first + tap >= end) continue;
      const float value = window[(block * config.window + first + tap) * config.lanes + lane];
      if (!weighs_own()) {
        sum = value;
      } else if (!skip_zeros || pinned(bits_of(weights[tap])) << 1 != 0) {
        sum = multiply_add(weights[tap], value, sum);
      }
    }
    values[i] = sum;
  }
}

/// From an unpacked row to the unit's values.
TS_DEVICE void filter_row(const Unit& unit, const float* window, float* values) {
  weigh_window<false>(unit, window, values);
  if (config.masked || !weighs_own()) return;
  // A shifted or shared window holds pixels that an output does not read, under zero weights. Only a NaN
  // or an infinity there can show, and it shows as a NaN, so the careful sum is rarely needed.
  bool suspect = false;
  TS_UNROLL
  for (int i = 0; i < TS_VALUES; ++i) suspect |= values[i] != values[i];
  if (suspect) weigh_window<true>(unit, window, values);
}

}  // namespace tilesweep::device::resize
