#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tilesweep/cost_model/record.hpp"

namespace tilesweep {

/// One distinct launch in a space.
struct Trial {
  /// Every blueprint that resolves to it. There is at least one.
  std::span<const Blueprint> blueprints;
  /// Empty until it is tried; infinite where it failed.
  std::optional<double> time_us;
};

/// A few indices of untried launches to measure next, or none when the search is over: a tenth of the space
/// has been tried, or the best time has reached `floor_us`. The launches nearest to the seeds come first.
std::vector<std::size_t> next_trials(std::span<const Trial> space, std::span<const Blueprint> seeds,
                                     double floor_us);

}  // namespace tilesweep
