// What the host tells the resize kernel.
//
// An image is rows of interleaved channels; NCHW is n·c images of one channel. A unit owns a few runs of
// a row, and goes down the rows of its cube. A run is one or more blocks, and a block is neighbouring
// pixels times lanes (channels, or images), computed from one window of source pixels. With a pool, a unit's
// runs are of the source row, and have no horizontal pass of their own.
#pragma once

#include "tilesweep/kernels/device/divisor.cuh"

namespace tilesweep::device::resize {

/// A staircase in fixed point, rounded up. 32 bits of fraction are exact while index times denominator is
/// below 2^32, and the 32 further bits of a `fine` line for every index.
struct Line {
  u64 step;
  u64 offset;
  u32 fine_step;
  u32 fine_offset;

  TS_DEVICE int at(u32 index, bool fine) const {
    const u64 carry = fine ? (u64{index} * fine_step + fine_offset) >> 32 : 0;
    return static_cast<int>((index * step + offset + carry) >> 32);
  }
};

constexpr int walk_forward = 0;
constexpr int walk_backward = 1;
constexpr int direct = 2;
constexpr int loop = 3;
constexpr int flat = 4;

struct Config {
  int dtype;
  int schedule;
  int staged;      ///< The window is read from shared memory.
  int copies;      ///< Forward nearest: bits are moved, and there are no weights.
  int channels;    ///< Interleaved in a row.
  int runs;        ///< Of a unit.
  int run_blocks;  ///< Above 1, a run is that many neighbouring elements, each a block of its own.
  int pixels;      ///< Of a block.
  int lanes;       ///< Of a block.
  int planar;      ///< Lanes are images.
  int overhang;    ///< The last block has too few lanes, or the last flat run too few blocks.
  int window;      ///< Source pixels of a block; 1 in the loop schedule, which takes them in turn.
  int masked;      ///< A window may leave the row, and is zero there. Otherwise it is shifted inside.
  int periodic;    ///< Every block lies alike over its window, as `phase` says.
  /// Pixel g reads window pixels from (g·step + first) / denominator to before (g·step + end) / denominator.
  struct {
    int step, first, end, denominator;
  } phase;
  int pixel_weights;  ///< In the column table, for each pixel of a block; with a pool, in one load.
  int load_pad;       ///< Elements that are loaded before the window, for alignment.
  int load_width;     ///< Elements in one load.
  int loads;          ///< Of a block in one row.
  int store_width;    ///< Elements in one store.
  int exchange;     ///< A plane passes its row through shared memory, so that neighbours store side by side.
  int row_taps;     ///< Weights in an entry of the row table.
  int row_padding;  ///< Some of them are zeros for rows that the written row does not read.
  int skips_rows;   ///< In a backward walk, one gradient row may leave several written rows behind.
  int reads_on;     ///< A walk reads more than it writes, so it keeps prefetching as it goes.
  int fine;         ///< Lines need all their bits.
  int ahead;        ///< Rows whose loads are in flight together.
  int pool_lanes;   ///< Channels that a unit takes from the pool at once; 0 where there is no pool.
  int bursts;
  int bulk;  ///< Rows leave through the outbox.
};

/// Words in an entry of the row table: the weights, then how many rows further down the next entry starts.
TS_DEVICE constexpr int row_entry_words(int taps) { return (taps + 4) / 4 * 4; }

/// The column table is [vector][entry][weight], so that neighbouring units load neighbouring vectors.
TS_DEVICE constexpr int weight_vector_words(int weights) { return weights < 3 ? weights : 4; }

/// A cube's part of the input or the output in shared memory. Its strides equal the tensor's modulo 16, so
/// that aligned chunks can be copied whatever the alignment of a row.
struct Stage {
  Divisor chunks;  ///< 16-byte chunks of a piece.
  Divisor pieces;  ///< Of an image: its rows, or 1 where they are whole and so adjoin.
  int whole_rows;
  int width;  ///< Elements of a row.
  u32 row_bytes;
  u32 image_bytes;
  u32 start;  ///< Bytes of shared memory that come before it.
};

/// The pool holds a few rows, interleaved in groups of elements. The gap after each group spreads strided
/// reads over the banks.
constexpr int pool_rows = 4;
constexpr int pool_group = 32;
constexpr int most_pool_lanes = 4;
TS_DEVICE constexpr int pool_group_words(int lanes) { return pool_rows * pool_group + lanes; }

/// A cube's window as its units load it, and as it lies in the pool.
struct Pool {
  int channels;    ///< Of a pixel in memory.
  int pitch;       ///< Of a pixel in the pool: the cube's slice of them.
  Divisor units;   ///< For each image.
  Divisor chunks;  ///< Runs of a piece.
  int last_piece;  ///< A piece is a slice of a pixel, or all of the window where pixels are whole.
};

/// Cubes start in about the order of their source. The first few of each phase ask for all of its input.
struct Burst {
  Divisor phase_cubes;
  int askers;
  int share;  ///< Bytes that each asks for.
  i64 phase_bytes;
};
constexpr int burst_step = 64;

struct Flat {
  Divisor row;  ///< Elements of a written row.
  Divisor rows;
  int elements;
};

struct Params {
  const u8* input;
  u8* output;
  const float* column_table;
  const u32* row_table;

  i64 source_image_bytes;
  i64 written_image_bytes;
  int images;
  int source_rows;
  int written_rows;
  int source_width;
  int written_width;
  /// In elements.
  int source_row;
  int written_row;

  /// The digits of a cube's index, lowest first; what remains counts groups of images.
  Divisor slices;
  Divisor tiles;
  Divisor row_blocks;
  /// The digits of a unit's index; what remains counts up to `depth` images, or blocks of images. With a
  /// pool, they are those of what a unit takes from it.
  Divisor slice_blocks;
  Divisor span;
  int depth;
  int rows;
  int row_runs;
  int prefetch;

  Line column_first;
  Line column_end;
  Line row_first;
  Line row_end;
  /// The first tap of each output row, in the forward direction.
  Line row_tap;

  /// Blocks from `regular_first` to before `regular_end` share one entry of the column table.
  int regular_first;
  int regular_end;
  int column_entries;
  /// For the loop schedule and the pool.
  int column_taps;
  int row_taps;

  /// Shared memory holds the row table, then the exchange or the pool, then the stage, then the outbox.
  u32 exchange_start;
  Stage stage;
  Pool pool;
  Burst burst;
  Stage outbox;
  Flat flat;
};

}  // namespace tilesweep::device::resize
