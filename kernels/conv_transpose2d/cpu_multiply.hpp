// The inner loop of a CPU's tile: sums[channel][cell] += weights[c][channel] · inputs[c][cell], over c.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/cpu_tile.hpp"

namespace tilesweep::conv::cpu {

/// Both are odd numbers of cache lines, so that rows fall in different sets.
using CellRow = float[most_strips * strip_cells + most_reach + 16];
using WeightRow = float[most_columns + 16];

struct Product {
  const CellRow* inputs;
  /// Where the tap starts in a row of the inputs.
  int shift;
  const WeightRow* weights;
  int depth;
  CellRow* sums;
};

/// Keeps its sums in registers.
template <int lanes, int channels, int vectors>
void multiply_block(const Product& product, int channel, int cell) {
  using Vector [[gnu::vector_size(4 * lanes), gnu::aligned(4), gnu::may_alias]] = float;
  Vector parts[channels][vectors] = {};
  for (int c = 0; c < product.depth; ++c) {
    const Vector* const inputs = reinterpret_cast<const Vector*>(product.inputs[c] + product.shift + cell);
#pragma GCC unroll 8
    for (int b = 0; b < channels; ++b) {
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) parts[b][v] += product.weights[c][channel + b] * inputs[v];
    }
  }
#pragma GCC unroll 8
  for (int b = 0; b < channels; ++b) {
    Vector* const sums = reinterpret_cast<Vector*>(product.sums[channel + b] + cell);
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) sums[v] += parts[b][v];
  }
}

/// Six vectors of cells, for the channels from `channel` to `end`: in blocks of `channels`, then of fewer.
template <int lanes, int channels>
void multiply_channels(const Product& product, int channel, int end, int cell) {
  constexpr int vectors = channels == 1 ? 6 : 3;
  for (; channel + channels <= end; channel += channels) {
    for (int v = 0; v < 6; v += vectors)
      multiply_block<lanes, channels, vectors>(product, channel, cell + v * lanes);
  }
  if constexpr (channels > 1) multiply_channels<lanes, channels / 2>(product, channel, end, cell);
}

template <int lanes>
void multiply(const Product& product, int channels, int cells) {
  // There are 32 registers of 16 lanes, but 16 of the others.
  for (int cell = 0; cell < cells; cell += 6 * lanes)
    multiply_channels<lanes, lanes == 16 ? 8 : 4>(product, 0, channels, cell);
}

}  // namespace tilesweep::conv::cpu
