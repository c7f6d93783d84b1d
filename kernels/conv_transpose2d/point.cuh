// The direct algorithm with one output for each unit. It serves every problem.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/params.cuh"

namespace tilesweep::device::conv::point {

TS_CONFIG(PointConfig);

TS_DEVICE void run(const DirectParams& p) {
  await_inputs();
  const i64 index = global_unit();
  if (index >= p.places.count) return;
  const Place place = p.places.at(index, config.channels_last, config.wide);
  store_element(config.dtype, p.operands.output, index, point_sum(config.dtype, p.shape, p.operands, place));
}

TS_KERNEL(conv_point, DirectParams, run)

}  // namespace tilesweep::device::conv::point
