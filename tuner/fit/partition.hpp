#pragma once

#include "tilesweep/tuner/fit/ranking.hpp"

namespace tilesweep {

/// A loss for each blueprint of a palette, one for `throughput`, and zeros after them.
using Losses = std::array<float, largest_palette + 1>;

inline void add(Losses& sum, const Losses& term, float weight = 1) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * term[i];
}

struct Point {
  FeatureValues features;
  Losses losses;
};

/// A binary tree in pre-order, whose leaves hold points with similar losses.
struct Partition {
  struct Node {
    /// Negative in a leaf.
    int feature = -1;
    float at_most = 0;
    /// Where the subtree for greater values starts.
    std::size_t above = 0;
    /// The indices of the points under it.
    std::vector<int> members;
  };
  std::vector<Node> nodes;

  std::size_t leaf_of(const FeatureValues& features) const {
    std::size_t at = 0;
    while (nodes[at].feature >= 0)
      at = features[nodes[at].feature] <= nodes[at].at_most ? at + 1 : nodes[at].above;
    return at;
  }
};

struct Growth {
  std::size_t features;
  std::size_t least_in_leaf;
  int deepest;
};

Partition grow_partition(std::span<const Point> points, const Growth& growth);

}  // namespace tilesweep
