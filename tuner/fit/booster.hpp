#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tilesweep {

/// Rows of `width` numbers, with a target and a weight each.
struct Examples {
  std::size_t width = 1;
  std::vector<float> values;
  std::vector<float> targets;
  std::vector<float> weights;
};

/// Gradient-boosted regression trees.
class Booster {
 public:
  /// The same examples give the same model.
  Booster(const Examples& examples, std::size_t stages);

  /// One estimate for each row of `values`.
  std::vector<float> predict(std::span<const float> values) const;

  /// A branch has its two children side by side. A leaf is its own first child, and no bin is above its.
  struct Node {
    std::uint16_t column = 0;
    std::uint8_t above = UINT8_MAX;
    std::uint8_t children = 0;
    float answer = 0;
  };
  struct Stage {
    std::vector<Node> nodes;
    int depth = 0;
  };

 private:
  /// The bin of each value.
  std::vector<std::uint8_t> bins_of(std::span<const float> values) const;

  /// For each column, the greatest value of each bin but the last.
  std::vector<std::vector<float>> borders_;
  std::vector<Stage> stages_;
};

}  // namespace tilesweep
