// Kernels that touch no memory: one that is empty, one of known duration, and one of pure arithmetic.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::probes {

enum Kind { empty, wait, arithmetic };

struct Config {
  int kind;
  int dtype;
};
TS_CONFIG(Config);

struct Params {
  /// Nanoseconds to wait, or rounds of arithmetic.
  i64 amount;
  /// Written where the result is `rare`, so that the compiler must keep the arithmetic.
  u32* sink;
  u32 rare;
};

/// Independent multiply-adds of a unit in one round, and how often the round repeats them.
constexpr int chains = 8;
constexpr int repeats = 32;

#if defined(__CUDACC_RTC__) || defined(__HIP__)

TS_DEVICE u64 now_ns() {
#ifdef __CUDACC_RTC__
  u64 time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
#else
  return wall_clock64() * 10;  // At 100 MHz.
#endif
}

/// x·x + c on each element of a word. A type that has no instruction is done as its kernels do it, in f32.
TS_DEVICE u32 square_and_add(u32 x, u32 c) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 530
  if (config.dtype == f16) {
    asm("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(c));
    return x;
  }
#endif
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
  if (config.dtype == bf16) {
    asm("fma.rn.bf16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(c));
    return x;
  }
#endif
#ifndef __CUDACC_RTC__
  if (config.dtype == f16) {
    using Pair = _Float16 __attribute__((ext_vector_type(2)));
    const Pair pair = __builtin_bit_cast(Pair, x);
    return __builtin_bit_cast(u32, pair * pair + __builtin_bit_cast(Pair, c));
  }
#endif
  const auto one = [&](u32 bits) {
    const float value = decode(config.dtype, bits);
    return value * value + decode(config.dtype, c);
  };
  return config.dtype == f32 ? bits_of(one(x)) : encode_pair(config.dtype, one(x), one(x >> 16));
}

TS_DEVICE u32 word_of(float value) {
  return config.dtype == f32 ? bits_of(value) : encode_pair(config.dtype, value, -value);
}

TS_DEVICE void run(const Params& p) {
  await_inputs();
  if (config.kind == wait) {
    // A turn takes more than a nanosecond, so the count ends the loop only if the clock stands still.
    const u64 start = now_ns();
    for (i64 turn = 0; turn < p.amount && now_ns() - start < p.amount; ++turn) {
    }
  }
  if (config.kind == arithmetic) {
    // With this constant the values wander between -2 and 2 and never settle.
    const u32 c = config.dtype == f32 ? bits_of(-1.9F) : encode_pair(config.dtype, -1.9F, -1.9F);
    u32 x[chains];
    TS_UNROLL
    for (int i = 0; i < chains; ++i) x[i] = word_of(static_cast<float>(unit_index() * chains + i) * 0x1p-12F);
    TS_KEEP_LOOP
    for (int round = 0; round < static_cast<int>(p.amount); ++round) {
      TS_UNROLL
      for (int i = 0; i < chains * repeats; ++i) x[i % chains] = square_and_add(x[i % chains], c);
    }
    u32 fold = 0;
    TS_UNROLL
    for (int i = 0; i < chains; ++i) fold ^= x[i];
    if (fold == p.rare) *p.sink = fold;
  }
}

TS_KERNEL(probe, Params, run)

#endif

}  // namespace tilesweep::device::probes
