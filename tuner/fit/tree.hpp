#pragma once

#include "tilesweep/tuner/fit/ranking.hpp"

namespace tilesweep {

/// A decision tree in pre-order, over the features and blueprints of a Slowdowns.
struct Tree {
  struct Node {
    /// Negative in a leaf.
    int feature = -1;
    float at_most = 0;
    /// Where the subtree for greater values starts.
    std::size_t above = 0;
    std::vector<int> ranking;
  };
  std::vector<Node> nodes;

  std::span<const int> predict(const FeatureValues& features) const {
    std::size_t at = 0;
    while (nodes[at].feature >= 0)
      at = features[nodes[at].feature] <= nodes[at].at_most ? at + 1 : nodes[at].above;
    return nodes[at].ranking;
  }
};

/// Minimises slowdown on problems like `rows`, which are some of `slowdowns`, with few blueprints.
Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows);

}  // namespace tilesweep
