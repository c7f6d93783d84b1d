#pragma once

#include <span>
#include <vector>

#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

/// The best blueprint of a problem in some earlier run, on any device.
struct PastWinner {
  Problem problem;
  Blueprint blueprint;
};

/// Distinct winners of the problems of the same operation that are most like this one, the nearest first.
/// Among equally near ones the earlier in `history` comes first, so put the device's own winners first.
std::vector<Blueprint> nearest_winners(const Problem& problem, std::span<const PastWinner> history);

}  // namespace tilesweep
