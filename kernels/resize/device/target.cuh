// Stores.
#pragma once

#include "tilesweep/kernels/resize/device/outbox.cuh"
#include "tilesweep/kernels/resize/device/pool.cuh"

namespace tilesweep::device::resize {

/// Where a unit stores its next row.
struct Target {
  u8* address;
  u32 row_bytes;
  int room;  ///< Elements from there to the end of the row.
  int row;   ///< With a pool, which has the address of its first row: the rows that went into it so far.

  TS_DEVICE static Target of(const Params& p, const Place& place) {
    const u32 row_bytes = static_cast<u32>(p.written_row) * element_size();
    u8* const row = p.output + i64{place.row_begin} * row_bytes;
    if (pooled()) return {row + place.first_image * p.written_image_bytes, row_bytes};
    const int start = config.exchange
                          ? run_start(place.plane_run) + unit_index() % plane_size() * config.store_width
                          : run_start(place.run);
    if (config.bulk) {
      const int along = (start + place.channel - run_start(place.first_run)) * element_size();
      return {pinned_shared(shared_memory() + (in_outbox(p, place, place.image - place.first_image) + along)),
              p.outbox.row_bytes, pinned(p.written_row - start)};
    }
    return {pinned_global(row + place.image * p.written_image_bytes +
                          i64{start + place.channel} * element_size()),
            row_bytes, pinned(p.written_row - start)};
  }
};

/// One store's elements. With `copies`, the floats only carry their bits.
TS_DEVICE void store_values(void* address, const float* values) {
  if (!config.copies) return store_elements(config.dtype, config.store_width, address, values);
  const int bytes = config.store_width * element_size();
  u32 words[4] = {};
  TS_UNROLL
  for (int i = 0; i < words_in(bytes); ++i) {
    const bool single = config.dtype == f32 || config.store_width == 1;
    words[i] =
        single ? bits_of(values[i]) : (bits_of(values[2 * i]) & 0xffff) | bits_of(values[2 * i + 1]) << 16;
  }
  store_words(bytes, address, words);
}

TS_DEVICE void store_own(const Params& p, const Place& place, const Target& target, const float* values) {
  const int run_values = TS_VALUES / config.runs;
  TS_UNROLL
  for (int r = 0; r < config.runs; ++r) {
    const int skipped = run_start(r * p.span.value);
    TS_UNROLL
    for (int index = 0; index < run_values; index += config.store_width) {
      const Offset offset = config.run_blocks > 1 ? Offset{0, index} : Offset::of(index);
      const bool first = r == 0 && index == 0;
      if (!first && !(skipped + offset.in_row < target.room && lane_exists(place, offset.lane))) continue;
      store_values(target.address + i64{skipped} * element_size() + offset.bytes(p.written_image_bytes),
                   values + r * run_values + index);
    }
  }
}

/// A run of several stores, as whole RGB pixels need, would fill only part of each sector with each.
TS_DEVICE void store_exchanged(const Params& p, const Target& target, const float* values) {
  const int lane = unit_index() % plane_size();
  u8* const plane = shared_memory() + (p.exchange_start + (unit_index() - lane) * TS_VALUES * element_size());
  TS_UNROLL
  for (int i = 0; i < TS_VALUES; i += config.store_width)
    store_values(plane + (lane * TS_VALUES + i) * element_size(), values + i);
  plane_barrier();
  const int bytes = config.store_width * element_size();
  TS_UNROLL
  for (int i = 0; i < TS_VALUES * plane_size(); i += config.store_width * plane_size()) {
    u32 words[4];
    load_words(bytes, plane + i * element_size() + lane * bytes, words);
    if (i < target.room) store_words(bytes, target.address + i * element_size(), words);
  }
  plane_barrier();
}

TS_DEVICE void store_pooled(const Params& p, const Place& place, Target& target, const float* values) {
  const int row = target.row++ % pool_rows;
  fill_pool(p, place, row, values);
  if (row + 1 < pool_rows && target.row < place.row_end - place.row_begin) return;
  barrier();
  drain_pool(p, place, target.address, target.row_bytes, row + 1);
  barrier();
  target.address += u64{target.row_bytes} * pool_rows;
}

/// Stores a unit's values of one row, which are in the order of memory within each run, and moves down.
TS_DEVICE void store_row(const Params& p, const Place& place, Target& target, const float* values) {
  if (pooled()) return store_pooled(p, place, target, values);
  config.exchange ? store_exchanged(p, target, values) : store_own(p, place, target, values);
  target.address += target.row_bytes;
}

}  // namespace tilesweep::device::resize
