// The direct algorithm. A unit owns all horizontal phases of a few cells in one output row, for a block of
// channels. The horizontal taps are unrolled, so that each input and each weight is loaded once for all its
// uses.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/params.cuh"

namespace tilesweep::device::conv::direct {

TS_CONFIG(DirectConfig);

TS_DEVICE int window() { return config.cells + config.shifts - 1; }
TS_DEVICE int run_columns() { return config.cells * config.stride; }
/// Channels of one input pixel that a step holds.
TS_DEVICE int lanes() { return config.across_groups ? config.channel_block : config.depth; }

/// Gives zeros unless `valid`.
TS_DEVICE void load_run(int count, const u8* base, i64 index, bool valid, float* values, int pitch = 1) {
  u32 words[4] = {};
  if (valid) load_words(count * size_of(config.dtype), base + index * size_of(config.dtype), words);
  TS_UNROLL
  for (int i = 0; i < count; ++i)
    values[i * pitch] = decode(config.dtype, element_bits(config.dtype, words, i));
}

/// Fills inputs[window][lanes]. `row` is the index of the row's first element in the first channel.
TS_DEVICE void load_inputs(const DirectParams& p, i64 row, int cell, int channels, float* inputs) {
  const int vector = config.input_vector;
  TS_UNROLL
  for (int i = 0; i < window(); ++i) {
    const int shift = config.first_shift + i;
    const bool inside = static_cast<u32>(cell + shift) < static_cast<u32>(p.shape.w.in);
    if (config.channels_last) {
      TS_UNROLL
      for (int lane = 0; lane < lanes(); lane += vector) {
        load_run(vector, p.operands.input, row + i64{cell + shift} * p.shape.c + lane,
                 inside && (!config.across_groups || lane < channels), inputs + i * lanes() + lane);
      }
    } else {
      const int into = shift & (vector - 1);
      const bool whole = i >= into && i - into + vector <= window();
      if (whole && into > 0) continue;
      load_run(whole ? vector : 1, p.operands.input, row + cell + shift, inside, inputs + i);
    }
  }
}

/// Fills weights[channel_block][kernel] for one input channel and one row of taps.
TS_DEVICE void load_weights(const DirectParams& p, int first, int channels, float* weights) {
  const int vector = config.weight_vector;
  const int channel_step = static_cast<int>(config.across_groups ? p.shape.weight.n : p.shape.weight.c);
  TS_UNROLL
  for (int b = 0; b < config.channel_block; b += config.weights_by_tap ? 1 : vector) {
    TS_UNROLL
    for (int tap = 0; tap < config.kernel; tap += config.weights_by_tap ? vector : 1) {
      const int offset = config.weights_by_tap
                             ? least(b, channels - 1) * channel_step + tap
                             : tap * p.shape.group_out_c.value + least(b, channels - vector);
      load_run(vector, p.operands.weight, first + offset, true, weights + b * config.kernel + tap,
               config.weights_by_tap ? 1 : config.kernel);
    }
  }
}

/// Adds to sums[channel_block][run_columns].
TS_DEVICE void multiply(const float* inputs, const float* weights, int lane, float* sums) {
  TS_UNROLL
  for (int tap = 0; tap < config.kernel; ++tap) {
    // Tap and slot are related by tap·dilation = phase + padding − shift·stride.
    const int reach = config.padding - tap * config.dilation - config.first_shift * config.stride;
    const int slot = (reach + config.stride - 1) / config.stride;
    const int phase = slot * config.stride - reach;
    TS_UNROLL
    for (int b = 0; b < config.channel_block; ++b) {
      TS_UNROLL
      for (int i = 0; i < config.cells; ++i) {
        sums[b * run_columns() + i * config.stride + phase] +=
            weights[b * config.kernel + tap] *
            inputs[(slot + i) * lanes() + (config.across_groups ? b : lane)];
      }
    }
  }
}

TS_DEVICE void store(const DirectParams& p, Place place, int channels, const float* sums) {
  const Shape& s = p.shape;
  const int vector = config.output_vector;
  const i64 first = s.output.at(place.image, place.channel, place.row, place.column);
  TS_UNROLL
  for (int b = 0; b < config.channel_block; b += config.channels_last ? vector : 1) {
    TS_UNROLL
    for (int x = 0; x < run_columns(); x += config.channels_last ? 1 : vector) {
      if (b >= channels || place.column + x >= s.w.out) continue;
      float values[8];
      TS_UNROLL
      for (int i = 0; i < vector; ++i) {
        values[i] = sums[b * run_columns() + x + i * (config.channels_last ? run_columns() : 1)];
      }
      const i64 index = first + (config.channels_last ? x * s.output.x + b : b * s.output.c + x);
      store_elements(config.dtype, vector, p.operands.output + index * size_of(config.dtype), values);
    }
  }
}

TS_DEVICE void run(const DirectParams& p) {
  const Shape& s = p.shape;
  const i64 index = global_unit();
  const Place place = p.places.at(index, config.channels_last, config.wide);
  int group = place.channel;
  const int own = config.across_groups ? 0 : p.group_blocks.peel(group) * config.channel_block;
  if (config.across_groups) group *= config.channel_block;
  const int channel = group * s.group_out_c.value + own;
  const int channels = config.across_groups ? s.out_c - channel : s.group_out_c.value - own;
  const int cell = place.column * config.cells;
  const Taps rows = s.h.taps_of_output(place.row);
  await_inputs();
  if (index >= p.places.count) return;

  const int count = config.channel_block * config.cells * config.stride;
  float totals[count];
  float parts[count];
  TS_UNROLL
  for (int b = 0; b < config.channel_block; ++b) {
    const float bias = bias_of(config.dtype, p.operands, channel + least(b, channels - 1));
    TS_UNROLL
    for (int x = 0; x < run_columns(); ++x) {
      totals[b * run_columns() + x] = bias;
      parts[b * run_columns() + x] = 0;
    }
  }

  const int first = group * s.group_c;
  TS_KEEP_LOOP
  for (int i = 0; i < rows.count; ++i) {
    i64 input = s.input.at(place.image, first, rows.input - i * s.h.input_step.value, 0);
    int weight = static_cast<int>(s.weight.at(first, own, rows.tap + i * s.h.tap_step.value, 0));
    TS_KEEP_LOOP
    for (int left = config.across_groups ? 1 : s.group_c; left > 0; left -= config.depth) {
      float inputs[(config.cells + config.shifts - 1) * (config.channel_block + config.depth)];
      load_inputs(p, input, cell, channels, inputs);
      input += config.depth * s.input.c;
      TS_UNROLL
      for (int lane = 0; lane < config.depth; ++lane) {
        float weights[config.channel_block * config.kernel];
        load_weights(p, weight, channels, weights);
        weight += static_cast<int>(s.weight.n);
        multiply(inputs, weights, lane, config.long_sums ? parts : totals);
      }
      if (config.long_sums && (left - config.depth) % 64 == 0) {
        TS_UNROLL
        for (int k = 0; k < count; ++k) {
          totals[k] += parts[k];
          parts[k] = 0;
        }
      }
    }
  }
  store(p, {place.image, channel, place.row, cell * config.stride}, channels, totals);
}

TS_KERNEL(conv_direct, DirectParams, run)

}  // namespace tilesweep::device::conv::direct
