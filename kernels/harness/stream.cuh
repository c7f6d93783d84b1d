// Reads some bytes and writes others, and does nothing else. Every cube takes the same share of both.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::stream {

struct Config {
  int units;
  /// The most 16-byte loads, and the most stores, that a unit has in flight.
  int depth;
  /// Whether a cube asks for its input while the launch before it drains.
  int prefetch;
};
TS_CONFIG(Config);

constexpr int line_bytes = 128;
constexpr int share_bits = 24;

/// What is read, or what is written.
struct Side {
  u8* base;
  i64 bytes;
  /// Lines for each cube, with `share_bits` bits of fraction.
  u64 share;

  TS_DEVICE i64 begin(i64 cube) const {
    return least(static_cast<i64>(cube * share >> share_bits) * line_bytes, bytes & ~i64{15});
  }
  /// The bytes after the last whole 16, which the first cube takes.
  TS_DEVICE int tail() const { return static_cast<int>(bytes & 15); }
};

struct Params {
  Side in;
  Side out;
  /// Written where what a unit read folds to `rare`, so that the compiler must keep the loads.
  u32* sink;
  u32 rare;
};

/// Not all zeros, which cost less power than real data.
TS_DEVICE void make_filler(u32 seed, u32* words) {
  TS_UNROLL
  for (int i = 0; i < 4; ++i) words[i] = (seed + i) * 0x9e3779b9;
}

TS_DEVICE void run(const Params& p) {
  const int cube = cube_index();
  const u8* in = p.in.base + p.in.begin(cube);
  u8* out = p.out.base + p.out.begin(cube);
  const int read = static_cast<int>(p.in.begin(cube + 1) - p.in.begin(cube));
  const int written = static_cast<int>(p.out.begin(cube + 1) - p.out.begin(cube));
  if (config.prefetch && unit_index() * line_bytes < read) prefetch(in + unit_index() * line_bytes);
  await_inputs();

  u32 loaded[8][4] = {};
  u32 filler[4];
  make_filler(cube * config.units + unit_index(), filler);
  TS_UNROLL
  for (int i = 0; i < config.depth; ++i) {
    const int offset = (i * config.units + unit_index()) * 16;
    if (offset < read) load_vector<4>(in + offset, loaded[i]);
  }
  TS_UNROLL
  for (int i = 0; i < config.depth; ++i) {
    const int offset = (i * config.units + unit_index()) * 16;
    if (offset < written) store_vector<4>(out + offset, filler);
  }
  u32 fold = 0;
  if (cube == 0) {
    if (unit_index() < p.in.tail()) fold = p.in.base[p.in.bytes - 1 - unit_index()];
    if (unit_index() < p.out.tail()) p.out.base[p.out.bytes - 1 - unit_index()] = 1;
  }
  TS_UNROLL
  for (int i = 0; i < config.depth; ++i) fold ^= loaded[i][0] ^ loaded[i][1] ^ loaded[i][2] ^ loaded[i][3];
  if (fold == p.rare) *p.sink = fold;
}

TS_KERNEL(stream_bytes, Params, run)

}  // namespace tilesweep::device::stream
