#include "tilesweep/tuner/search/seeds.hpp"

#include <algorithm>

#include "tilesweep/tuner/search/surrogate.hpp"

namespace tilesweep {

std::vector<Blueprint> nearest_winners(const Problem& problem, std::span<const PastWinner> history) {
  constexpr std::size_t most_seeds = 16;
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t index = 0; index < history.size(); ++index) {
    const Problem& other = history[index].problem;
    if (&other.type() != &problem.type()) continue;
    ranking.emplace_back(record_distance(problem.record(), other.record()), index);
  }
  std::ranges::sort(ranking);
  std::vector<Blueprint> seeds;
  for (const auto& [distance, index] : ranking) {
    const Blueprint& blueprint = history[index].blueprint;
    if (std::ranges::count(seeds, blueprint) == 0) seeds.push_back(blueprint);
    if (seeds.size() == most_seeds) break;
  }
  return seeds;
}

}  // namespace tilesweep
