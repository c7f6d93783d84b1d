#include "tilesweep/cost_model/work.hpp"

#include <algorithm>

namespace tilesweep {

double floor_us(const Work& work, const Ceilings& ceilings) {
  const auto at_rate = [](std::int64_t amount, double giga_per_s) { return amount / (giga_per_s * 1e3); };
  const double memory = ceilings.launch_us + at_rate(work.read_bytes, ceilings.read_gb_s) +
                        at_rate(work.written_bytes, ceilings.write_gb_s);
  const auto rate_of = [&](Dtype dtype) { return ceilings.matrix_gop_s.at(static_cast<std::size_t>(dtype)); };
  // Matrix units can make an f32 product from three shorter ones, each at half their f16 rate.
  const double matrix_rate =
      std::max(rate_of(work.dtype), work.dtype == Dtype::f32 ? rate_of(Dtype::f16) / 6 : 0);
  if (!work.bound_by_matrix_rate || matrix_rate <= 0) return memory;
  return std::max(memory, at_rate(work.compute_ops, matrix_rate));
}

}  // namespace tilesweep
