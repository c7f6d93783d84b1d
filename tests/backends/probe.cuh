// Kernels that test a back end, and its timer.
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::probe {

struct Config {
  int addend;
  /// Values that are live at once, to use up registers.
  int live;
};
TS_CONFIG(Config);

struct Params {
  const int* input;
  int* output;
  int count;
};

/// Reverses each cube's part through the end of `count` bytes of shared memory, and adds a constant.
TS_DEVICE void reverse(const Params& params) {
  await_inputs();
  int* staged = reinterpret_cast<int*>(shared_memory() + params.count) - unit_count();
  const i64 index = i64{cube_index()} * unit_count() + unit_index();
  staged[unit_index()] = params.input[index];
  barrier();
  params.output[index] = staged[unit_count() - 1 - unit_index()] + config.addend;
}
TS_KERNEL(probe_reverse, Params, reverse)

TS_DEVICE void hoard(const Params& params) {
  await_inputs();
  int values[config.live + 1];
  TS_UNROLL
  for (int i = 0; i <= config.live; ++i) values[i] = params.input[i * unit_count() + unit_index()];
  barrier();
  TS_UNROLL
  for (int i = 0; i <= config.live; ++i) params.output[i * unit_count() + unit_index()] = values[i];
}
TS_KERNEL(probe_hoard, Params, hoard)

/// Halves the f32 whose bits are the input, and writes its bits as f32, f16 and bf16.
TS_DEVICE void convert(const Params& params) {
  await_inputs();
  const float half = float_of(params.input[unit_index()]) * 0.5F;
  for (int dtype = 0; dtype < 3; ++dtype) params.output[unit_index() * 4 + dtype] = encode(dtype, half);
  params.output[unit_index() * 4 + 3] = bits_of(decode(f16, encode(f16, half)));
}
TS_KERNEL(probe_convert, Params, convert)

#if defined(__CUDACC_RTC__)
/// Lasts `count` nanoseconds.
TS_DEVICE void wait(const Params& params) {
  await_inputs();
  const auto now = [] {
    u64 nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  };
  const u64 start = now();
  for (int polls = 0; polls < 1 << 24 && now() - start < params.count; ++polls) {
  }
}
TS_KERNEL(probe_wait, Params, wait)
#endif

}  // namespace tilesweep::device::probe
