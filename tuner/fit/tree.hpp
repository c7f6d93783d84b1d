#pragma once

#include "tilesweep/tuner/fit/partition.hpp"
#include "tilesweep/tuner/fit/ranking.hpp"

namespace tilesweep {

/// A decision tree over the features and blueprints of a Slowdowns.
struct Tree {
  Partition partition;
  /// For each node of the partition; empty in a branch.
  std::vector<std::vector<int>> rankings;

  std::span<const int> predict(const FeatureValues& features) const {
    return rankings[partition.leaf_of(features)];
  }
};

/// Minimises slowdown on problems like `rows`, which are some of `slowdowns`, with few blueprints.
///
/// A Predictor generalises better than one tree but is too slow to consult. So one is fitted to the rows, and
/// the tree to its answers on many more problems, which are mixed from the rows' keys.
Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows);

}  // namespace tilesweep
