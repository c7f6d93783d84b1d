// The sums of the float64 reference; reference.cpp makes the taps.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::resize_reference {

/// The taps of one output along one axis.
struct Taps {
  i64 index[6];
  double weight[6];
};

struct Params {
  i64 count;
  const void* input;
  double* output;
  /// For each output row and column.
  const Taps* row_taps;
  const Taps* column_taps;
  /// Backward only: for each input row and column, the first output that reads it and the one after the last.
  const i64* row_readers;
  const i64* column_readers;
  i64 channels;
  i64 source_height;
  i64 source_width;
  i64 written_height;
  i64 written_width;
  int taps;
  int dtype;
};

/// How much of one input an output takes.
TS_DEVICE double share(const Taps& taps, int count, i64 input) {
  double sum = 0;
  for (int tap = 0; tap < count; ++tap) sum += taps.index[tap] == input ? taps.weight[tap] : 0;
  return sum;
}

TS_DEVICE void element(const Params& p, i64 index) {
  const i64 channel = index % p.channels;
  const i64 x = index / p.channels % p.written_width;
  const i64 y = index / p.channels / p.written_width % p.written_height;
  const i64 image = index / p.channels / p.written_width / p.written_height;
  const auto source = [&](i64 row, i64 column) -> double {
    return load_element(p.dtype, p.input,
                        ((image * p.source_height + row) * p.source_width + column) * p.channels + channel);
  };
  double sum = 0;
  if (p.row_readers == nullptr) {
    const Taps& rows = p.row_taps[y];
    const Taps& columns = p.column_taps[x];
    for (int i = 0; i < p.taps; ++i) {
      for (int j = 0; j < p.taps; ++j)
        sum += rows.weight[i] * columns.weight[j] * source(rows.index[i], columns.index[j]);
    }
  } else {
    for (i64 column = p.column_readers[2 * x]; column < p.column_readers[2 * x + 1]; ++column) {
      const double across = share(p.column_taps[column], p.taps, x);
      for (i64 row = p.row_readers[2 * y]; row < p.row_readers[2 * y + 1]; ++row) {
        sum += across * share(p.row_taps[row], p.taps, y) * source(row, column);
      }
    }
  }
  p.output[index] = sum;
}

TS_MAP_KERNEL(tilesweep_resize_reference, Params, element)

}  // namespace tilesweep::device::resize_reference
