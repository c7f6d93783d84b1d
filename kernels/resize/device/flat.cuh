// The flat schedule, for forward nearest: the output is one array, so every store is a whole aligned vector
// whatever the length of a row. A run may go on into the next row.
#pragma once

#include "tilesweep/kernels/resize/device/target.cuh"

namespace tilesweep::device::resize {

/// Where each block of the run that starts at an element of the output lies in the input, in elements.
TS_DEVICE void find_flat_run(const Params& p, int element, u32* sources) {
  int image = element;
  const int first = p.flat.row.peel(image);
  const int row = p.flat.rows.peel(image);
  const u32 here = (image * p.source_rows + at(p.row_first, row)) * p.source_row;
  const bool last = row + 1 == p.written_rows;
  const u32 next = (least(image + last, p.images - 1) * p.source_rows + at(p.row_first, last ? 0 : row + 1)) *
                   p.source_row;
  TS_UNROLL
  for (int b = 0; b < config.run_blocks; ++b) {
    const bool wraps = b > 0 && first + b * config.lanes >= p.written_row;
    const u32 x = first + b * config.lanes - (wraps ? p.written_row : 0);
    sources[b] = (wraps ? next : here) + at(p.column_first, x / config.channels) * config.channels +
                 x % config.channels;
  }
}

TS_DEVICE void run_flat(const Params& p) {
  const int run_values = config.run_blocks * config.lanes;
  const int step = unit_count() * run_values;
  const int first = cube_index() * config.runs * step + unit_index() * run_values;
  if (first >= p.flat.elements) return;
  prefetch_burst(p);
  u32 sources[TS_BLOCKS];
  TS_UNROLL
  for (int r = 0; r < config.runs; ++r) {
    u32* const run = sources + r * config.run_blocks;
    find_flat_run(p, least(first + r * step, p.flat.elements - 1) & -run_values, run);
    if (p.prefetch > 0) prefetch(p.input + u64{run[0]} * element_size());
  }
  await_inputs();

  float values[TS_VALUES];
  TS_UNROLL
  for (int i = 0; i < TS_VALUES; i += config.load_width) {
    u32 words[4];
    load_words(config.load_width * element_size(),
               p.input + (u64{sources[i / config.lanes]} + i % config.lanes) * element_size(), words);
    TS_UNROLL
    for (int lane = 0; lane < config.load_width; ++lane)
      values[i + lane] = float_of(element_bits(config.dtype, words, lane));
  }
  TS_UNROLL
  for (int i = 0; i < TS_VALUES; i += config.store_width) {
    const int element = first + i / run_values * step + i % run_values;
    u8* const target = p.output + u64{static_cast<u32>(element)} * element_size();
    if (element + config.store_width <= p.flat.elements) {
      store_values(target, values + i);
    } else if (config.overhang) {
      TS_UNROLL
      for (int lane = 0; lane + 1 < config.store_width; ++lane) {
        const u32 bits = bits_of(values[i + lane]);
        if (element + lane < p.flat.elements)
          store_words(element_size(), target + lane * element_size(), &bits);
      }
    }
  }
}

}  // namespace tilesweep::device::resize
