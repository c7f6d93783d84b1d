#include "tilesweep/tuner/search/seeds.hpp"

#include <algorithm>
#include <cmath>

#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/search/surrogate.hpp"

namespace tilesweep {
namespace {

constexpr std::size_t most_seeds = 16;
/// A choice such as the mode or the type makes another kernel, so it outweighs any one number.
constexpr double choice_weight = 2;

/// Rises from 0 towards 1, so that no one number drowns the others.
double unlikeness(float a, float b) { return a == b ? 0 : std::abs(a - b) / (std::abs(a) + std::abs(b)); }

/// Goes by the features that a table branches on. Ratios and alignments decide a winner; extents hardly do.
double problem_distance(const Problem& a, const FeatureValues& of_a, const Problem& b,
                        const DerivedFeatures& derived) {
  if (derived.names.empty()) return record_distance(a.record(), b.record());
  FeatureValues of_b{};
  compute_features(b, derived, of_b);
  double total = 0;
  for (std::size_t i = 0; i < derived.names.size(); ++i) total += unlikeness(of_a[i], of_b[i]);
  for (std::size_t key = 0; key < a.record().schema().size(); ++key) {
    const bool is_choice = !a.record().schema()[key].choices.empty();
    if (is_choice && a.record().values()[key] != b.record().values()[key]) total += choice_weight;
  }
  return total;
}

}  // namespace

std::vector<Blueprint> nearest_winners(const Problem& problem, std::span<const PastWinner> history) {
  const DerivedFeatures& derived = find_operation(problem.type().name).features;
  FeatureValues features{};
  compute_features(problem, derived, features);
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t index = 0; index < history.size(); ++index) {
    const Problem& other = history[index].problem;
    if (&other.type() != &problem.type()) continue;
    ranking.emplace_back(problem_distance(problem, features, other, derived), index);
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
