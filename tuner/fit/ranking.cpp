#include "tilesweep/tuner/fit/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tilesweep/tuner/table/section.hpp"

namespace tilesweep {

Rows rows_of(std::span<const Slowdowns::Row> all) {
  Rows rows;
  for (const Slowdowns::Row& row : all) rows.push_back(&row);
  return rows;
}

float loss_of(const Slowdowns::Cell& cell) { return std::log1p(cell.slowdown); }

std::vector<int> choose_palette(const Rows& rows, std::span<const int> candidates) {
  constexpr double least_mean_gain = 0.0001;
  std::vector<float> best;
  for (const Slowdowns::Row* row : rows) best.push_back(row->throughput.slowdown + 1);
  std::vector<int> palette;
  while (palette.size() < largest_palette) {
    int chosen = -1;
    double most_gain = least_mean_gain * rows.size();
    for (const int candidate : candidates) {
      double gain = 0;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Slowdowns::Cell& cell = rows[i]->cells[candidate];
        if (cell.kind != Slowdowns::Kind::refused) gain += std::max(best[i] - cell.slowdown, 0.F);
      }
      if (gain > most_gain) std::tie(chosen, most_gain) = std::pair(candidate, gain);
    }
    if (chosen < 0) break;
    palette.push_back(chosen);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Slowdowns::Cell& cell = rows[i]->cells[chosen];
      if (cell.kind != Slowdowns::Kind::refused) best[i] = std::min(best[i], cell.slowdown);
    }
  }
  return palette;
}

std::vector<int> choose_ranking(const Rows& rows, std::span<const float> weights,
                                std::span<const int> palette) {
  constexpr double least_gain = 0.0005;
  // Most of the work is here, so the logarithms are taken once.
  constexpr float refused = -1;
  std::map<int, std::vector<float>> losses;
  for (const int blueprint : palette) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Slowdowns::Cell& cell = rows[i]->cells[blueprint];
      losses[blueprint].push_back(cell.kind == Slowdowns::Kind::refused ? refused
                                                                        : weights[i] * loss_of(cell));
    }
  }
  std::vector<float> fallback;
  for (std::size_t i = 0; i < rows.size(); ++i) fallback.push_back(weights[i] * loss_of(rows[i]->throughput));
  const auto loss = [&](const std::vector<int>& ranking) {
    std::vector<float> got = fallback;
    for (auto blueprint = ranking.rbegin(); blueprint != ranking.rend(); ++blueprint)
      std::ranges::transform(losses[*blueprint], got, got.begin(),
                             [](float own, float next) { return own == refused ? next : own; });
    return std::reduce(got.begin(), got.end(), 0.0);
  };
  std::vector<int> best;
  for (double least = loss(best) + least_gain; best.size() < Ranking().size(); least -= least_gain) {
    const std::vector<int> shorter = best;
    for (const int blueprint : palette) {
      for (std::size_t place = 0; place <= shorter.size(); ++place) {
        std::vector<int> longer = shorter;
        longer.insert(longer.begin() + place, blueprint);
        const double total = loss(longer);
        if (total < least) std::tie(best, least) = std::pair(longer, total);
      }
    }
    if (best == shorter) break;
  }
  // A newcomer can hide a member that was chosen before it.
  for (std::size_t place = best.size(); place-- > 1;) {
    std::vector<int> without = best;
    without.erase(without.begin() + place);
    if (loss(without) <= loss(best)) best = without;
  }
  return best;
}

}  // namespace tilesweep
