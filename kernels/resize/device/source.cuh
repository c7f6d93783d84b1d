// Where taps are read from: the input, or the cube's copy of its window in shared memory.
#pragma once

#include "tilesweep/kernels/resize/device/place.cuh"

namespace tilesweep::device::resize {

/// Where the unit's image starts, at the cube's first source row: bytes from the start of the input, or of
/// shared memory.
struct Source {
  i64 origin;
  u32 row_bytes;
  i64 image_bytes;
};

/// The first source pixel of the block that starts at a written pixel.
TS_DEVICE int window_start(const Params& p, int pixel) {
  const int first = at(p.column_first, pixel);
  if (config.masked || config.copies) return first;
  const bool long_window = config.schedule == loop || pooled();
  return clamped(first, 0, p.source_width - (long_window ? p.column_taps : config.window));
}

/// Memory pays for each turn between reading and writing, so reads among many writes are cheaper together.
TS_DEVICE void prefetch_burst(const Params& p) {
  if (!config.bursts) return;
  int phase = cube_index();
  const int asker = p.burst.phase_cubes.peel(phase);
  if (asker >= p.burst.askers) return;
  const i64 begin = phase * p.burst.phase_bytes + i64{asker} * p.burst.share;
  const int bytes = static_cast<int>(clamped<i64>(p.images * p.source_image_bytes - begin, 0, p.burst.share));
  TS_KEEP_LOOP
  for (int at = unit_index() * burst_step; at < bytes; at += unit_count() * burst_step)
    prefetch(p.input + begin + at);
}

/// Copies an aligned chunk, or the part of it that lies inside the input.
TS_DEVICE void stage_chunk(const Params& p, u8* target, i64 at) {
  const i64 input_bytes = p.images * p.source_image_bytes;
  if (at >= 0 && at + 16 <= input_bytes) {
    copy_async(target, p.input + at);
    return;
  }
  TS_KEEP_LOOP
  for (int byte = 0; byte < 16; ++byte) {
    if (at + byte >= 0 && at + byte < input_bytes) target[byte] = p.input[at + byte];
  }
}

/// With `staged`, starts the copy; the source can be read after await_copies() and a barrier.
TS_DEVICE Source open_source(const Params& p, const Place& place) {
  const u32 row_bytes = static_cast<u32>(p.source_row) * element_size();
  const i64 first_row = i64{place.source_first} * row_bytes;
  if (!config.staged) {
    return {place.image * p.source_image_bytes + first_row, row_bytes, p.source_image_bytes};
  }
  const Stage& stage = p.stage;
  const int start = window_start(p, run_start(place.first_run) / config.channels) * config.channels;
  const int left = stage.whole_rows ? 0 : clamped(start - config.load_pad, 0, p.source_row);
  const int rows = place.source_last - place.source_first + 1;
  const int piece_bytes =
      stage.whole_rows ? rows * row_bytes : least(stage.width, p.source_row - left) * element_size();
  const int images = least(p.depth * images_in_block(), p.images - place.first_image);
  const i64 corner = place.first_image * p.source_image_bytes + first_row + i64{left} * element_size();
  const int copy = stage.start + misalignment(p.input + corner);

  TS_KEEP_LOOP
  for (int item = unit_index(); item < images * stage.pieces.value * stage.chunks.value;
       item += unit_count()) {
    int image = item;
    const int chunk = stage.chunks.peel(image);
    const int piece = stage.pieces.peel(image);
    const i64 at = corner + image * p.source_image_bytes + i64{piece} * row_bytes;
    const int offset = chunk * 16 - misalignment(p.input + at);
    if (piece < rows && offset < piece_bytes) {
      stage_chunk(p, shared_memory() + (copy + image * stage.image_bytes + piece * stage.row_bytes + offset),
                  at + offset);
    }
  }
  const int image = copy + (place.image - place.first_image) * stage.image_bytes;
  return {image - i64{left} * element_size(), stage.row_bytes, stage.image_bytes};
}

}  // namespace tilesweep::device::resize
