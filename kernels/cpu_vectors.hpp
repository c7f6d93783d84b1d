#pragma once

#include <type_traits>

namespace tilesweep {

/// The f32 values in a vector register.
template <int count>
using VectorLanes = std::integral_constant<int, count>;

namespace cpu_vectors {
#ifdef __x86_64__
__attribute__((target("avx2,fma"), flatten)) void with_avx2(const auto& work) { work(VectorLanes<8>()); }

__attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,fma"), flatten)) void with_avx512(
    const auto& work) {
  work(VectorLanes<16>());
}
#endif
}  // namespace cpu_vectors

/// The widest vectors that this processor has: 4, 8 or 16 lanes.
inline int widest_vector_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq"))
    return 16;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 8;
#endif
  return 4;
}

/// Calls `work(VectorLanes)`, inlined whole and compiled for the widest vectors within `lanes` and `most`.
/// The processor must have vectors of `lanes`.
template <int most>
void with_vectors([[maybe_unused]] int lanes, const auto& work) {
#ifdef __x86_64__
  if constexpr (most >= 16) {
    if (lanes >= 16) return cpu_vectors::with_avx512(work);
  }
  if (lanes >= 8) return cpu_vectors::with_avx2(work);
#endif
  work(VectorLanes<4>());
}

}  // namespace tilesweep
