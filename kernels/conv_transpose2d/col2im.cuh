// Each unit gathers one output from the f32 columns that a matrix product left in the workspace.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/params.cuh"

namespace tilesweep::device::conv::col2im {

TS_CONFIG(PointConfig);

TS_DEVICE void run(const Col2imParams& p) {
  await_inputs();
  const i64 index = global_unit();
  if (index >= p.places.count) return;
  const Shape& s = p.shape;
  Place place = p.places.at(index, config.channels_last, config.wide);
  place.image += p.first_image;
  place.row += p.first_row;
  int group = place.channel;
  const int channel = s.group_out_c.peel(group);
  const Taps rows = s.h.taps_of_output(place.row);
  const Taps columns = s.w.taps_of_output(place.column);

  const auto* products = reinterpret_cast<const float*>(p.operands.workspace);
  const i64 first = p.pixel.at(place.image - p.held_image, group, rows.input - p.held_row, columns.input) +
                    p.tap.at(0, channel, rows.tap, columns.tap);
  const i64 row_step = s.h.tap_step.value * p.tap.y - s.h.input_step.value * p.pixel.y;
  const i64 column_step = s.w.tap_step.value * p.tap.x - s.w.input_step.value * p.pixel.x;
  float total = bias_of(config.dtype, p.operands, place.channel);
  for (int i = 0; i < rows.count; ++i) {
    float row = 0;
    for (int j = 0; j < columns.count; ++j) row += products[first + i * row_step + j * column_step];
    total += row;
  }
  store_element(config.dtype, p.operands.output,
                s.output.at(place.image, place.channel, place.row, place.column), total);
}

TS_KERNEL(conv_col2im, Col2imParams, run)

}  // namespace tilesweep::device::conv::col2im
