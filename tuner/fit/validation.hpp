#pragma once

#include "tilesweep/tuner/fit/tree.hpp"

namespace tilesweep {

/// Slowdowns over a set of problems, as shares of the winners' times.
struct Score {
  double mean = 0;
  double p95 = 0;
  /// How many of them are estimates, because the sweep did not try that blueprint on that problem.
  std::size_t estimated = 0;
};

struct Validation {
  static constexpr std::size_t folds = 5;
  /// Each problem is judged by a tree that was fitted without it.
  Score tree;
  Score throughput;
  Score latency;
};

Score score_of(std::vector<Slowdowns::Cell> cells);

/// `slowdowns` needs at least two rows.
Validation cross_validate(const Slowdowns& slowdowns);

}  // namespace tilesweep
