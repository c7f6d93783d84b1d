#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device::sabotage {

/// Sets one element to `factor` times another plus `addend`, or with a factor of 0 copies its bits.
struct Poke {
  i64 count;
  int dtype;
  void* target;
  const void* source;
  float factor;
  float addend;
};

TS_DEVICE void poke(const Poke& p, i64 /*index*/) {
  if (p.factor != 0)
    return store_element(p.dtype, p.target, 0, p.factor * load_element(p.dtype, p.source, 0) + p.addend);
  for (int i = 0; i < size_of(p.dtype); ++i)
    static_cast<u8*>(p.target)[i] = static_cast<const u8*>(p.source)[i];
}

TS_MAP_KERNEL(sabotage_poke, Poke, poke)

}  // namespace tilesweep::device::sabotage
