// Parts of the prelude for platforms that have no instruction for them.
#pragma once

namespace tilesweep::device {

TS_DEVICE u16 f16_of(float value);

/// Rounds to nearest, ties to even. A NaN stays one.
TS_DEVICE u16 bf16_of(float value) {
  const u32 bits = bits_of(value);
  const bool nan = (bits & 0x7fffffff) > 0x7f800000;
  return static_cast<u16>((nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

TS_DEVICE u32 f16_pair_of(float low, float high) { return f16_of(low) | u32{f16_of(high)} << 16; }
TS_DEVICE u32 bf16_pair_of(float low, float high) { return bf16_of(low) | u32{bf16_of(high)} << 16; }

TS_DEVICE void copy_async(void* shared, const void* global) {
  struct alignas(16) Chunk {
    u32 words[4];
  };
  *static_cast<Chunk*>(shared) = *static_cast<const Chunk*>(global);
}

TS_DEVICE void await_copies() {}

TS_DEVICE int pinned(int value) { return value; }
template <class T>
TS_DEVICE T* pinned_global(T* address) {
  return address;
}
TS_DEVICE u8* pinned_shared(u8* address) { return address; }

}  // namespace tilesweep::device
