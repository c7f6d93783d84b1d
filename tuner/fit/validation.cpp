#include "tilesweep/tuner/fit/validation.hpp"

#include <algorithm>
#include <future>
#include <random>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {

Score score_of(std::vector<Slowdowns::Cell> cells) {
  std::ranges::sort(cells, {}, &Slowdowns::Cell::slowdown);
  Score score{.p95 = cells.at(ceil_div(95 * std::ssize(cells), 100) - 1).slowdown};
  for (const Slowdowns::Cell& cell : cells) {
    score.mean += cell.slowdown / static_cast<double>(cells.size());
    score.estimated += cell.kind != Slowdowns::Kind::measured ? 1 : 0;
  }
  return score;
}

Validation cross_validate(const Slowdowns& slowdowns) {
  // Grids are periodic, so folds are drawn. std::shuffle differs between standard libraries.
  std::mt19937 random(1);
  Rows shuffled;
  for (const Slowdowns::Row& row : slowdowns.rows) {
    shuffled.push_back(&row);
    std::swap(shuffled.back(), shuffled[random() % shuffled.size()]);
  }
  std::vector<std::future<Tree>> fits;
  for (std::size_t fold = 0; fold < Validation::folds; ++fold) {
    Rows seen;
    for (std::size_t i = 0; i < shuffled.size(); ++i) {
      if (i % Validation::folds != fold) seen.push_back(shuffled[i]);
    }
    fits.push_back(std::async(std::launch::async, fit_tree, std::cref(slowdowns), seen));
  }
  std::vector<Slowdowns::Cell> tree, throughput, latency;
  for (std::size_t fold = 0; fold < Validation::folds; ++fold) {
    const Tree fitted = fits[fold].get();
    for (std::size_t i = fold; i < shuffled.size(); i += Validation::folds) {
      tree.push_back(shuffled[i]->first_of(fitted.predict(shuffled[i]->features)));
      throughput.push_back(shuffled[i]->throughput);
      latency.push_back(shuffled[i]->latency);
    }
  }
  return {score_of(tree), score_of(throughput), score_of(latency)};
}

}  // namespace tilesweep
