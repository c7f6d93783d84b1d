// The pool: with `window=cube`, units filter the source down its columns and leave the rows in shared
// memory, and the cube then filters them along the row. Each source element is loaded once, in a vector.
#pragma once

#include "tilesweep/kernels/resize/device/source.cuh"

namespace tilesweep::device::resize {

/// An element of the pool's first row. Those of the other rows follow at steps of `pool_group`.
TS_DEVICE float* in_pool(const Params& p, int element) {
  const int groups = static_cast<int>(static_cast<u32>(element) / pool_group);
  return reinterpret_cast<float*>(shared_memory() + p.exchange_start) +
         (element + groups * (pool_group_words(config.pool_lanes) - pool_group));
}

/// Where the cube's window starts in a source row, in elements.
TS_DEVICE int pool_left(const Params& p, const Place& place) {
  return window_start(p, place.first_run) * p.pool.channels + place.channel;
}

/// Where a unit's run starts in a source row. Runs past the window repeat a part of it.
TS_DEVICE int pooled_run_start(const Params& p, const Place& place, int run) {
  int piece = place.run + run * p.pool.units.value;
  const int chunk = p.pool.chunks.peel(piece);
  const int start = (pool_left(p, place) & -config.lanes) + least(piece, p.pool.last_piece) * p.pool.channels;
  return least(start + chunk * config.lanes, p.source_row - config.lanes);
}

TS_DEVICE int pool_image_elements(const Params& p) { return p.pool.units.value * TS_VALUES; }

TS_DEVICE void fill_pool(const Params& p, const Place& place, int row, const float* values) {
  if (!place.active) return;
  const int first = (place.image - place.first_image) * pool_image_elements(p) + place.run * config.lanes;
  TS_UNROLL
  for (int run = 0; run < config.runs; ++run) {
    float* const slot = in_pool(p, first + run * p.pool.units.value * config.lanes) + row * pool_group;
    TS_UNROLL
    for (int lane = 0; lane < config.lanes; lane += config.pool_lanes)
      store_elements(f32, config.pool_lanes, slot + lane, values + run * config.lanes + lane);
  }
}

/// Adds one written pixel's taps to sums[row][lane]. Taps that only pad its window have weight 0.
TS_DEVICE void weigh_pool(const Params& p, int pixel, int element, float* sums) {
  const float* weights = p.column_table + i64{pixel} * config.pixel_weights;
  TS_KEEP_LOOP
  for (int left = p.column_taps; left > 0; left -= config.pixel_weights) {
    u32 words[4];
    load_words(config.pixel_weights * 4, weights, words);
    weights += i64{p.column_entries} * config.pixel_weights;
    TS_UNROLL
    for (int tap = 0; tap < config.pixel_weights; ++tap, element += p.pool.pitch) {
      const float* const slot = in_pool(p, element);
      const float weight = float_of(words[tap]);
      TS_UNROLL
      for (int row = 0; row < pool_rows; ++row) {
        u32 values[4];
        load_words(config.pool_lanes * 4, slot + row * pool_group, values);
        TS_UNROLL
        for (int lane = 0; lane < config.pool_lanes; ++lane) {
          float& sum = sums[row * config.pool_lanes + lane];
          if (weight != 0) sum = multiply_add(weight, float_of(values[lane]), sum);
        }
      }
    }
  }
}

/// Writes the first `rows` rows of the pool. `first_row` is where the first starts in the cube's first image.
TS_DEVICE void drain_pool(const Params& p, const Place& place, u8* first_row, u32 row_bytes, int rows) {
  const int origin =
      (pool_left(p, place) & (config.lanes - 1)) - window_start(p, place.first_run) * p.pool.pitch;
  const int items = least(p.depth, p.images - place.first_image) * p.span.value * p.slice_blocks.value;
  TS_KEEP_LOOP
  for (int item = unit_index(); item < items; item += unit_count()) {
    int image = item;
    const int channel = p.slice_blocks.peel(image) * config.pool_lanes;
    const int pixel = place.first_run + p.span.peel(image);
    if (pixel >= p.written_width || place.channel + channel >= p.pool.channels) continue;

    float sums[pool_rows * most_pool_lanes] = {};
    weigh_pool(p, pixel,
               origin + image * pool_image_elements(p) + window_start(p, pixel) * p.pool.pitch + channel,
               sums);
    u8* target = first_row + image * p.written_image_bytes +
                 static_cast<u32>(pixel * p.pool.channels + place.channel + channel) * element_size();
    TS_UNROLL
    for (int row = 0; row < pool_rows; ++row, target += row_bytes) {
      TS_UNROLL
      for (int lane = 0; lane < config.pool_lanes; lane += config.store_width) {
        if (row == 0 || row < rows) {
          store_elements(config.dtype, config.store_width, target + lane * element_size(),
                         sums + row * config.pool_lanes + lane);
        }
      }
    }
  }
}

}  // namespace tilesweep::device::resize
