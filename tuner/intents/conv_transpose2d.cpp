#include "tilesweep/tuner/intents/conv_transpose2d.hpp"

#include "tilesweep/kernels/conv_transpose2d/algorithms.hpp"

namespace tilesweep {

Blueprint conv_transpose2d_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  const auto p = problem.as<ConvTranspose2dProblem>();
  std::vector<ConvBlueprint> wishes;
  if (p.group_c() >= 8) {
    wishes.push_back({.algorithm = ConvAlgorithm::implicit_gemm,
                      .planes = {(intent == Intent::latency ? 128 : 256) / hardware.plane_size}});
  }
  for (const ConvBlueprint& wish : wishes) {
    if (conv::resolve({p, wish, hardware, {}}).index() == 0) return Record::of(wish);
  }
  return Record::of(ConvBlueprint{});
}

}  // namespace tilesweep
