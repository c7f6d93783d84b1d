// Copies are synchronous here. The matrix instructions exist on the host only, so that tests can check the
// kernel's indexing; on a GPU without them the host code refuses every instruction but `fma`.
#pragma once

namespace tilesweep::device::conv {

TS_DEVICE void copy_or_zero(int bytes, u8* shared, const u8* global, bool valid) {
  u32 words[4] = {};
  if (valid) load_words(bytes, global, words);
  store_words(bytes, shared, words);
}

TS_DEVICE void copy_block(u8* shared, const u8* global, int bytes, u8* /*signal*/) {
  for (int i = unit_index() * 16; i < bytes; i += unit_count() * 16)
    copy_or_zero(16, shared + i, global + i, true);
}

TS_DEVICE void make_signals(u8* /*signals*/, int /*count*/) {}
TS_DEVICE void close_copies() {}
TS_DEVICE void await_batch(int /*pending*/, u8* /*signal*/, int /*parity*/) {}
TS_DEVICE void admit_next_kernel() {}
TS_DEVICE void open_wgmma() {}
TS_DEVICE void close_wgmma() {}
template <int pending>
TS_DEVICE void await_wgmma() {}
TS_DEVICE void pin(float& /*sum*/) {}

#if defined(__CUDACC_RTC__) || defined(__HIP__)

TS_DEVICE void load_fragment(bool, const u8*, u32*) {}
TS_DEVICE void mma(int, int, const u32*, const u8*, float*) {}

#else

/// Lets each unit see the four words of all 32 units around it.
inline const u32* exchange(const u32* words) {
  static u32 all[1024 * 4];
  barrier();
  for (int i = 0; i < 4; ++i) all[unit_index() * 4 + i] = words[i];
  barrier();
  return all + unit_index() / 32 * 32 * 4;
}

inline void load_fragment(bool transposed, const u8* row, u32* fragment) {
  u32 words[4];
  load_vector<4>(row, words);
  const u32* rows = exchange(words);
  const int group = unit_index() % 32 / 4;
  const int pair = unit_index() % 4;
  for (int m = 0; m < 4; ++m) {
    const auto half = [&](int r) { return element_bits(f16, rows + (m * 8 + r) * 4, group) & 0xffff; };
    fragment[m] = transposed ? half(2 * pair) | half(2 * pair + 1) << 16 : rows[(m * 8 + group) * 4 + pair];
  }
}

inline void mma(int dtype, int columns, const u32* a, const u8* b, float* sums) {
  const u32* fragments = exchange(a) + unit_index() % 32 / 4 * 16;
  const int per_word = 4 / size_of(dtype);
  const auto value = [&](u32 word, int i) {
    return decode(dtype, dtype == f32 ? word & ~0x1fffU : word >> 16 * i);
  };
  for (int i = 0; i < columns / 2; ++i) {
    const int column = i / 4 * 8 + unit_index() % 4 * 2 + i % 2;
    for (int word = 0; word < 8; ++word) {
      const u32 left = fragments[word % 4 * 4 + word / 4 * 2 + i / 2 % 2];
      const u32 right = reinterpret_cast<const u32*>(b)[(word / 4 * columns + column) * 4 + word % 4];
      for (int k = 0; k < per_word; ++k) sums[i] += value(left, k) * value(right, k);
    }
  }
}

#endif

TS_DEVICE void wgmma(int dtype, int columns, const u32* a, const u8* b, int offset, float* sums) {
  mma(dtype, columns, a, b + offset, sums);
}

}  // namespace tilesweep::device::conv
