#include "tilesweep/tuner/search/guided.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tilesweep/tuner/search/surrogate.hpp"

namespace tilesweep {
namespace {

using Indices = std::vector<std::size_t>;

constexpr std::size_t fewest_trials = 8;
constexpr std::size_t most_trials = 256;

/// The model weighs only this many untried launches, those nearest to the best.
constexpr std::size_t most_weighed = 2048;
constexpr double never = std::numeric_limits<double>::infinity();

double distance(const Trial& trial, const Blueprint& blueprint) {
  double least = never;
  for (const Blueprint& own : trial.blueprints) least = std::min(least, record_distance(own, blueprint));
  return least;
}

Indices untried_seeds(std::span<const Trial> space, std::span<const Blueprint> seeds) {
  Indices chosen;
  std::vector<double> distances(space.size());
  for (const Blueprint& seed : seeds) {
    std::ranges::transform(space, distances.begin(),
                           [&](const Trial& trial) { return distance(trial, seed); });
    const std::size_t index = std::ranges::min_element(distances) - distances.begin();
    if (!space[index].time_us && std::ranges::count(chosen, index) == 0) chosen.push_back(index);
  }
  return chosen;
}

Indices nearest(std::span<const Trial> space, Indices indices, const Blueprint& centre) {
  if (indices.size() <= most_weighed) return indices;
  std::vector<double> distances(space.size());
  for (const std::size_t index : indices) distances[index] = distance(space[index], centre);
  std::ranges::stable_sort(indices, {}, [&](std::size_t index) { return distances[index]; });
  indices.resize(most_weighed);
  return indices;
}

/// Scores with mean 0 and deviation 1, lower for faster. They follow the rate, not the time, so that the
/// model spends itself on the differences between fast launches, and a failure is no outlier.
std::vector<double> scores_of(std::span<const Trial> space, const Indices& tried) {
  std::vector<double> scores;
  for (const std::size_t index : tried) scores.push_back(-1 / space[index].time_us.value_or(never));
  const auto count = static_cast<double>(scores.size());
  const double mean = std::reduce(scores.begin(), scores.end()) / count;
  for (double& score : scores) score -= mean;
  const double deviation =
      std::sqrt(std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0) / count);
  for (double& score : scores) score = deviation > 0 ? score / deviation : 0;
  return scores;
}

Indices most_promising(std::span<const Trial> space, const Indices& tried, const Indices& untried,
                       std::size_t count) {
  Indices indices = tried;
  indices.insert(indices.end(), untried.begin(), untried.end());
  std::vector<const Blueprint*> points;
  for (const std::size_t index : indices) points.push_back(&space[index].blueprints.front());
  Surrogate model(std::move(points));
  const std::vector<double> scores = scores_of(space, tried);
  for (std::size_t i = 0; i < scores.size(); ++i) model.observe(i, scores[i]);
  const double best = scores.empty() ? 0 : scores.front();

  Indices chosen;
  std::vector<double> gains(indices.size(), -never);
  while (chosen.size() < std::min(count, untried.size())) {
    for (std::size_t i = tried.size(); i < indices.size(); ++i) {
      gains[i] = std::ranges::count(chosen, indices[i]) > 0 ? -never : model.expected_gain(i, best);
    }
    const std::size_t pick = std::ranges::max_element(gains) - gains.begin();
    chosen.push_back(indices[pick]);
    // Taking the prediction as measured sends the next pick of this step elsewhere.
    model.observe(pick, model.mean(pick));
  }
  return chosen;
}

}  // namespace

std::vector<std::size_t> next_trials(std::span<const Trial> space, std::span<const Blueprint> seeds,
                                     double floor_us) {
  Indices tried, untried;
  for (std::size_t index = 0; index < space.size(); ++index) {
    (space[index].time_us ? tried : untried).push_back(index);
  }
  const auto time_of = [&](std::size_t index) { return space[index].time_us.value_or(never); };
  std::ranges::stable_sort(tried, {}, time_of);
  const double best_us = tried.empty() ? never : time_of(tried.front());
  const std::size_t budget = std::clamp(space.size() / 10, fewest_trials, most_trials);
  // Larger steps compile side by side; smaller ones learn more from each trial.
  const std::size_t step = std::clamp<std::size_t>(budget / 12, 2, 16);
  // A search goes on past its budget until something works.
  const std::size_t left = best_us == never ? step : budget - std::min(budget, tried.size());
  if (untried.empty() || left == 0) return {};

  Indices chosen = untried_seeds(space, seeds.first(std::min(seeds.size(), budget / 3)));
  chosen.resize(std::min(chosen.size(), left));
  if (!chosen.empty() || best_us <= floor_us) return chosen;
  if (tried.size() > most_trials) tried.clear();
  if (!tried.empty()) untried = nearest(space, untried, space[tried.front()].blueprints.front());
  untried.resize(std::min(untried.size(), most_weighed));
  return most_promising(space, tried, untried, std::min(step, left));
}

}  // namespace tilesweep
