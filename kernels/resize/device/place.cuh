// Which part of the output a cube and a unit own.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"
#include "tilesweep/kernels/resize/device/launch.cuh"

namespace tilesweep::device::resize {

TS_CONFIG(Config);

#define TS_BLOCKS (config.runs * config.run_blocks)
#define TS_VALUES (TS_BLOCKS * config.pixels * config.lanes)

TS_DEVICE int element_size() { return size_of(config.dtype); }
TS_DEVICE int at(const Line& line, int index) { return line.at(index, config.fine); }
TS_DEVICE int misalignment(const u8* address) {
  return static_cast<int>(reinterpret_cast<u64>(address) % 16);
}
TS_DEVICE bool pooled() { return config.pool_lanes > 0; }
TS_DEVICE int images_in_block() { return config.planar ? config.lanes : 1; }

/// Coordinates are clamped into the tensor, so that an idle unit can load like any other.
struct Place {
  int first_image;  ///< Of the cube, as are the next five.
  int first_run;
  int row_begin;
  int row_end;
  int source_first;
  int source_last;

  int image;
  int channel;
  int run;
  int plane_run;  ///< With `exchange`, the first run of the plane, all of which is active or idle.
  int lanes_left;
  bool active;
};

TS_DEVICE Place find_place(const Params& p) {
  int cube = cube_index();
  int unit = unit_index();
  Place place{};
  int channel = 0;
  if (pooled()) {
    channel = p.slices.peel(cube) * p.pool.pitch;
  } else if (config.run_blocks == 1 && !config.planar && config.lanes < config.channels) {
    const int slice = p.slices.peel(cube);
    channel = (slice * p.slice_blocks.value + p.slice_blocks.peel(unit)) * config.lanes;
  }
  place.first_run = p.tiles.peel(cube) * p.span.value * (pooled() ? 1 : config.runs);
  place.row_begin = p.row_blocks.peel(cube) * p.rows;
  place.row_end = least(place.row_begin + p.rows, p.written_rows);
  place.source_first = clamped(at(p.row_first, place.row_begin), 0, p.source_rows - 1);
  place.source_last = clamped(at(p.row_end, place.row_end - 1) - 1, place.source_first, p.source_rows - 1);
  place.first_image = cube * p.depth * images_in_block();

  if (pooled()) {
    place.channel = channel;
    place.run = p.pool.units.peel(unit);
    place.active = unit < p.depth && place.first_image + unit < p.images;
    place.image = place.first_image + (place.active ? unit : 0);
    return place;
  }
  const int run = place.first_run + p.span.peel(unit);
  const int image = place.first_image + unit * images_in_block();
  place.plane_run = run - unit_index() % plane_size();
  place.active = (config.exchange ? place.plane_run : run) < p.row_runs && unit < p.depth &&
                 image < p.images && channel < config.channels;
  place.run = least(run, p.row_runs - 1);
  place.image = place.active ? image : place.first_image;
  place.channel = place.active ? channel : 0;
  place.lanes_left = config.planar ? p.images - place.image : config.channels - place.channel;
  return place;
}

/// The units of a pool all stay for its barriers.
TS_DEVICE bool can_leave(const Place& place) { return !place.active && !pooled(); }

TS_DEVICE bool lane_exists(const Place& place, int lane) {
  return !config.overhang || lane < place.lanes_left;
}

/// Where a run starts in a written row, in elements, before the unit's channel is added.
TS_DEVICE int run_start(int run) {
  return run * (config.run_blocks > 1 ? config.run_blocks : config.pixels * config.channels);
}

/// Where element `index` of a block's pixels times lanes lies, from the block's start.
struct Offset {
  int lane;
  int in_row;

  TS_DEVICE static Offset of(int index) {
    const int lane = index % config.lanes;
    return {lane, index / config.lanes * config.channels + (config.planar ? 0 : lane)};
  }
  TS_DEVICE i64 bytes(i64 image_bytes) const {
    return i64{in_row} * element_size() + (config.planar ? lane * image_bytes : 0);
  }
};

}  // namespace tilesweep::device::resize
