// Copies out of shared memory, for which sm_90 has an engine.
//
//   release_to_bulk()   every unit that wrote the bytes calls it, before the barrier
//   store_bulk()        all units of a plane call it alike, with a multiple of 16 aligned bytes
//   await_bulk()        they call it before they end, or write those bytes again
#pragma once

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::device {

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900
TS_DEVICE void release_to_bulk() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

TS_DEVICE void store_bulk(u8* global, const u8* shared, int bytes) {
  if (unit_index() % plane_size() != 0) return;
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(__cvta_generic_to_global(global)),
      "r"(static_cast<u32>(__cvta_generic_to_shared(shared))), "r"(bytes)
      : "memory");
}

TS_DEVICE void await_bulk() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}
#else
TS_DEVICE void release_to_bulk() {}

TS_DEVICE void store_bulk(u8* global, const u8* shared, int bytes) {
  for (int i = unit_index() % plane_size(); i < bytes / 16; i += plane_size())
    reinterpret_cast<WordVector<4>*>(global)[i] = reinterpret_cast<const WordVector<4>*>(shared)[i];
}

TS_DEVICE void await_bulk() {}
#endif

}  // namespace tilesweep::device
