#include "tilesweep/tuner/fit/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "tilesweep/tuner/table/section.hpp"

namespace tilesweep {

float loss_of(const Slowdowns::Cell& cell) { return std::log1p(cell.slowdown); }

std::vector<int> choose_palette(const Rows& rows, std::span<const int> candidates) {
  constexpr double least_mean_gain = 0.0002;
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
  std::vector<std::size_t> counted;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (weights[i] > 0) counted.push_back(i);
  }
  const auto loss = [&](const std::vector<int>& ranking) {
    double total = 0;
    for (const std::size_t i : counted) total += weights[i] * loss_of(rows[i]->first_of(ranking));
    return total;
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
