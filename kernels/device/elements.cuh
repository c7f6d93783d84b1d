// Loads, stores and conversions for the three element types. A `dtype` is the value of a Dtype.
#pragma once

#include "tilesweep/kernels/device/prelude.cuh"

namespace tilesweep::device {

constexpr int f32 = 0;
constexpr int f16 = 1;
constexpr int bf16 = 2;

TS_DEVICE constexpr int size_of(int dtype) { return dtype == f32 ? 4 : 2; }

TS_DEVICE float decode(int dtype, u32 bits) {
  return dtype == f16 ? float_of_f16(static_cast<u16>(bits)) : float_of(dtype == f32 ? bits : bits << 16);
}

TS_DEVICE u32 encode(int dtype, float value) {
  return dtype == f32 ? bits_of(value) : dtype == f16 ? f16_of(value) : bf16_of(value);
}

/// Two elements of a 16-bit type in one word.
TS_DEVICE u32 encode_pair(int dtype, float low, float high) {
  return dtype == f16 ? f16_pair_of(low, high) : bf16_pair_of(low, high);
}

TS_DEVICE float load_element(int dtype, const void* base, i64 index) {
  return decode(dtype,
                dtype == f32 ? static_cast<const u32*>(base)[index] : static_cast<const u16*>(base)[index]);
}

TS_DEVICE void store_element(int dtype, void* base, i64 index, float value) {
  if (dtype == f32) {
    static_cast<float*>(base)[index] = value;
  } else {
    static_cast<u16*>(base)[index] = static_cast<u16>(encode(dtype, value));
  }
}

template <int count>
struct alignas(4 * count) WordVector {
  u32 words[count];
};

/// Words that hold an access of 2, 4, 8 or 16 bytes.
TS_DEVICE constexpr int words_in(int bytes) { return (bytes + 3) / 4; }

template <int count>
TS_DEVICE void load_vector(const void* address, u32* words) {
  const WordVector<count> vector = *static_cast<const WordVector<count>*>(address);
  TS_UNROLL
  for (int i = 0; i < count; ++i) words[i] = vector.words[i];
}

template <int count>
TS_DEVICE void store_vector(void* address, const u32* words) {
  WordVector<count> vector;
  TS_UNROLL
  for (int i = 0; i < count; ++i) vector.words[i] = words[i];
  *static_cast<WordVector<count>*>(address) = vector;
}

/// One access of 2, 4, 8 or 16 bytes, at an address aligned to as many.
TS_DEVICE void load_words(int bytes, const void* address, u32* words) {
  if (bytes == 2) words[0] = *static_cast<const u16*>(address);
  if (bytes == 4) load_vector<1>(address, words);
  if (bytes == 8) load_vector<2>(address, words);
  if (bytes == 16) load_vector<4>(address, words);
}

TS_DEVICE void store_words(int bytes, void* address, const u32* words) {
  if (bytes == 2) *static_cast<u16*>(address) = static_cast<u16>(words[0]);
  if (bytes == 4) store_vector<1>(address, words);
  if (bytes == 8) store_vector<2>(address, words);
  if (bytes == 16) store_vector<4>(address, words);
}

/// The bits of one element of an access. Those above a 16-bit element are not cleared.
TS_DEVICE u32 element_bits(int dtype, const u32* words, int index) {
  return dtype == f32 ? words[index] : words[index / 2] >> (index % 2 * 16);
}

/// Rounds `count` values and stores them in one access.
TS_DEVICE void store_elements(int dtype, int count, void* address, const float* values) {
  u32 words[4] = {};
  TS_UNROLL
  for (int i = 0; i < words_in(count * size_of(dtype)); ++i) {
    const bool single = dtype == f32 || count == 1;
    words[i] = single ? encode(dtype, values[i]) : encode_pair(dtype, values[2 * i], values[2 * i + 1]);
  }
  store_words(count * size_of(dtype), address, words);
}

}  // namespace tilesweep::device
