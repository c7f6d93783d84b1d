// A problem as the kernels see it. Output o = cell·stride + phase. All outputs of one phase use the same
// taps, and each tap reads input cell + shift: a phase is an ordinary small convolution.
#pragma once

#include "tilesweep/kernels/device/divisor.cuh"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::conv {

/// `count` taps. From one to the next, `tap` rises by the axis's tap_step and `input` falls by its
/// input_step.
struct Taps {
  int tap;
  int input;
  int count;
};

struct Axis {
  int in, out, kernel, padding, dilation;
  Divisor stride, tap_step, input_step;

  /// The taps of cell 0, so that `input` is a shift. They may lie outside the input.
  TS_DEVICE Taps taps_of_phase(int phase) const {
    int shift = phase + padding;
    const int wanted = stride.peel(shift);
    int tap = wanted;
    if (dilation > 1) {
      const int end = least(kernel, tap_step.value);
      TS_KEEP_LOOP
      for (tap = 0; tap < end; ++tap) {
        int cells = tap * dilation;
        if (stride.peel(cells) == wanted) break;
      }
      if (tap == end) return {0, 0, 0};
      shift -= stride.quotient(tap * dilation);
    }
    return {tap, shift, tap < kernel ? tap_step.quotient(kernel - 1 - tap) + 1 : 0};
  }

  /// Only taps that lie inside the input.
  TS_DEVICE Taps taps_of_output(int output) const {
    const Taps taps = taps_of_phase(stride.peel(output));
    const int input = output + taps.input;
    if (input < 0) return {0, 0, 0};
    const int skipped = input < in ? 0 : input_step.quotient(input - in) + 1;
    const int count = least(taps.count, input_step.quotient(input) + 1) - skipped;
    if (count <= 0) return {0, 0, 0};
    return {taps.tap + skipped * tap_step.value, input - skipped * input_step.value, count};
  }

  /// The tap with which `phase` reads input cell + `shift`, or -1.
  TS_DEVICE int tap_at(int phase, int shift) const {
    const int reach = phase + padding - shift * stride.value;
    const int tap = dilation == 1 ? reach : reach / dilation;
    return reach >= 0 && tap < kernel && tap * dilation == reach ? tap : -1;
  }
};

/// In elements. For the weight, `n` steps through input channels and `c` through a group's output channels.
struct Strides {
  i64 n, c, y, x;
  TS_DEVICE i64 at(int image, int channel, int row, int column) const {
    return image * n + channel * c + row * y + column * x;
  }
};

struct Shape {
  Axis h, w;
  int dtype, channels_last;
  int c, out_c, group_c;
  Divisor group_out_c;
  Strides input, weight, output;
};

/// The buffers of a launch. `bias` is null where there is none.
struct Operands {
  const u8* input;
  const u8* weight;
  const u8* bias;
  u8* output;
  u8* workspace;
};

TS_DEVICE float bias_of(int dtype, const Operands& operands, int channel) {
  return operands.bias == nullptr ? 0.0F : load_element(dtype, operands.bias, channel);
}

/// A run of columns in a block of channels, in one output row.
struct Place {
  int image, channel, row, column;
};

/// Numbers places in the order of the output's memory.
struct Places {
  i64 count;
  Divisor channels, rows, columns;

  /// `wide` must be set where the count is 2^31 or more.
  TS_DEVICE Place at(i64 index, bool channels_last, bool wide) const {
    const auto peel = [&](const Divisor& digit) {
      if (wide) {
        const int remainder = static_cast<int>(index % digit.value);
        index /= digit.value;
        return remainder;
      }
      int narrow = static_cast<int>(index);
      const int remainder = digit.peel(narrow);
      index = narrow;
      return remainder;
    };
    Place place{};
    if (channels_last) place.channel = peel(channels);
    place.column = peel(columns);
    place.row = peel(rows);
    if (!channels_last) place.channel = peel(channels);
    place.image = static_cast<int>(index);
    return place;
  }
};

TS_DEVICE i64 global_unit() { return i64{cube_index()} * unit_count() + unit_index(); }

/// One output, from exactly the products that define it. It stops at a NaN, which nothing can undo.
TS_DEVICE float point_sum(int dtype, const Shape& s, const Operands& operands, Place place) {
  constexpr int run = 64;
  int own = place.channel;
  const int channel = s.group_out_c.peel(own);
  const int first = own * s.group_c;
  const Taps rows = s.h.taps_of_output(place.row);
  const Taps columns = s.w.taps_of_output(place.column);
  float total = bias_of(dtype, operands, place.channel);
  TS_KEEP_LOOP
  for (int i = 0; i < rows.count; ++i) {
    float row = 0;
    TS_KEEP_LOOP
    for (int j = 0; j < columns.count; ++j) {
      const i64 input = s.input.at(place.image, first, rows.input - i * s.h.input_step.value,
                                   columns.input - j * s.w.input_step.value);
      const i64 weight = s.weight.at(first, channel, rows.tap + i * s.h.tap_step.value,
                                     columns.tap + j * s.w.tap_step.value);
      float part = 0;
      TS_KEEP_LOOP
      for (int c = 0; c < s.group_c; ++c) {
        part += load_element(dtype, operands.input, input + c * s.input.c) *
                load_element(dtype, operands.weight, weight + c * s.weight.n);
        if (part != part) return part;
        if (c % run == run - 1) {
          row += part;
          part = 0;
        }
      }
      row += part;
    }
    total += row;
  }
  return total;
}

}  // namespace tilesweep::device::conv
