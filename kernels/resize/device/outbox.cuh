// The outbox: with `bulk`, a cube leaves its rows in shared memory, and sends them off in aligned copies
// whatever the alignment of a row.
#pragma once

#include "tilesweep/kernels/device/bulk.cuh"
#include "tilesweep/kernels/resize/device/place.cuh"

namespace tilesweep::device::resize {

/// Where the cube's part of the output starts.
TS_DEVICE u8* written_corner(const Params& p, const Place& place) {
  return p.output + place.first_image * p.written_image_bytes +
         (i64{place.row_begin} * p.written_row + run_start(place.first_run)) * element_size();
}

/// Where the cube's part of an image starts in shared memory.
TS_DEVICE u32 in_outbox(const Params& p, const Place& place, int image) {
  return p.outbox.start + misalignment(written_corner(p, place)) + image * p.outbox.image_bytes;
}

/// A plane takes a piece. Its first units store what lies outside the aligned middle, two bytes each.
TS_DEVICE void send_outbox(const Params& p, const Place& place) {
  const Stage& outbox = p.outbox;
  const int rows = place.row_end - place.row_begin;
  const int width = least(outbox.width, p.written_row - run_start(place.first_run)) * element_size();
  const int bytes = outbox.whole_rows ? rows * width : width;
  const int pieces = least(p.depth, p.images - place.first_image) * outbox.pieces.value;
  const int lane = unit_index() % plane_size();
  release_to_bulk();
  barrier();
  TS_KEEP_LOOP
  for (int item = unit_index() / plane_size(); item < pieces; item += unit_count() / plane_size()) {
    int image = item;
    const int piece = outbox.pieces.peel(image);
    if (piece >= rows) continue;
    u8* const target = written_corner(p, place) + image * p.written_image_bytes +
                       i64{piece} * p.written_row * element_size();
    const u8* const copy = shared_memory() + (in_outbox(p, place, image) + piece * outbox.row_bytes);
    const int head = least(-misalignment(target) & 15, bytes);
    const int middle = (bytes - head) & -16;
    if (middle > 0) store_bulk(target + head, copy + head, middle);
    const int at = 2 * lane < head ? 2 * lane : 2 * lane + middle;
    if (at < bytes) *reinterpret_cast<u16*>(target + at) = *reinterpret_cast<const u16*>(copy + at);
  }
  await_bulk();
}

}  // namespace tilesweep::device::resize
