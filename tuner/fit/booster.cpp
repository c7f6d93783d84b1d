#include "tilesweep/tuner/fit/booster.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <tuple>

namespace tilesweep {
namespace {

constexpr std::size_t most_bins = 64;
constexpr std::size_t most_leaves = 64;
constexpr int deepest = 12;
constexpr float learning_rate = 0.08F;
/// The weight of a prior that says 0, in each leaf.
constexpr float shrinkage = 20;
/// Each stage sees about one in this many of the columns, and of the rows.
constexpr unsigned column_odds = 3;
constexpr unsigned row_odds = 3;

struct Sum {
  float residual = 0;
  float weight = 0;

  Sum operator+(const Sum& other) const { return {residual + other.residual, weight + other.weight}; }
  Sum operator-(const Sum& other) const { return {residual - other.residual, weight - other.weight}; }
  float mean() const { return residual / (weight + shrinkage); }
  /// The squared error that a leaf takes away.
  float gain() const { return residual * mean(); }
};

std::vector<float> borders_of(const Examples& examples, std::size_t column) {
  std::vector<float> sorted;
  for (std::size_t at = column; at < examples.values.size(); at += examples.width)
    sorted.push_back(examples.values[at]);
  std::ranges::sort(sorted);
  std::vector<float> borders;
  std::ranges::unique_copy(sorted, std::back_inserter(borders));
  if (borders.size() > most_bins) {
    borders.clear();
    for (std::size_t bin = 1; bin <= most_bins; ++bin)
      borders.push_back(sorted[bin * sorted.size() / most_bins - 1]);
    borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
  }
  if (!borders.empty()) borders.pop_back();
  return borders;
}

/// Grows one stage on a random part of the examples, always splitting the leaf that gains most.
class StageGrower {
 public:
  StageGrower(const Examples& examples, std::span<const std::uint8_t> bins, std::span<const float> estimates,
              std::mt19937& random) {
    for (std::size_t column = 0; column < examples.width; ++column) {
      if (random() % column_odds == 0) columns_.push_back(column);
    }
    Leaf root;
    for (std::size_t row = 0; row < estimates.size(); ++row) {
      if (random() % row_odds != 0) continue;
      root.rows.push_back(sums_.size());
      sums_.push_back(
          {examples.weights[row] * (examples.targets[row] - estimates[row]), examples.weights[row]});
      for (const std::uint16_t column : columns_) bins_.push_back(bins[row * examples.width + column]);
    }
    count(root);
    add(std::move(root));
    while (leaves_.size() < most_leaves) {
      const auto best = std::ranges::max_element(leaves_, {}, &Leaf::gain);
      if (best->gain <= 0) break;
      Leaf parent = std::move(*best);
      leaves_.erase(best);
      split(parent);
    }
  }

  Booster::Stage stage;

 private:
  struct Leaf {
    std::vector<std::uint32_t> rows;
    /// By column and bin.
    std::vector<Sum> histograms;
    Sum total;
    int depth = 0;
    std::uint8_t node = 0;
    /// Its best split.
    float gain = 0;
    std::size_t column = 0;
    std::uint8_t above = 0;
  };

  void count(Leaf& leaf) const {
    leaf.histograms.resize(columns_.size() * most_bins);
    for (const std::uint32_t row : leaf.rows) {
      const Sum own = sums_[row];
      leaf.total = leaf.total + own;
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        Sum& sum = leaf.histograms[column * most_bins + bins_[row * columns_.size() + column]];
        sum = sum + own;
      }
    }
  }

  void add(Leaf leaf) {
    leaf.node = stage.nodes.size();
    stage.nodes.push_back({.children = leaf.node, .answer = learning_rate * leaf.total.mean()});
    stage.depth = std::max(stage.depth, leaf.depth);
    for (std::size_t column = 0; column < columns_.size() && leaf.depth < deepest; ++column) {
      Sum below;
      for (std::size_t bin = 0; bin + 1 < most_bins; ++bin) {
        const Sum& own = leaf.histograms[column * most_bins + bin];
        if (own.weight <= 0) continue;
        below = below + own;
        const float gain = below.gain() + (leaf.total - below).gain() - leaf.total.gain();
        if (gain > leaf.gain) std::tie(leaf.gain, leaf.column, leaf.above) = std::tuple(gain, column, bin);
      }
    }
    leaves_.push_back(std::move(leaf));
  }

  void split(const Leaf& parent) {
    stage.nodes[parent.node] = {columns_[parent.column], parent.above,
                                static_cast<std::uint8_t>(stage.nodes.size())};
    std::array<Leaf, 2> children{Leaf{.depth = parent.depth + 1}, Leaf{.depth = parent.depth + 1}};
    for (const std::uint32_t row : parent.rows)
      children.at(bins_[row * columns_.size() + parent.column] > parent.above ? 1 : 0).rows.push_back(row);
    // The larger child has what the smaller one leaves of the parent's sums.
    const std::size_t smaller = children[0].rows.size() < children[1].rows.size() ? 0 : 1;
    count(children.at(smaller));
    Leaf& larger = children.at(1 - smaller);
    larger.total = parent.total - children.at(smaller).total;
    std::ranges::transform(parent.histograms, children.at(smaller).histograms,
                           std::back_inserter(larger.histograms), std::minus());
    for (Leaf& child : children) add(std::move(child));
  }

  std::vector<std::uint16_t> columns_;
  /// Of the chosen rows and columns.
  std::vector<std::uint8_t> bins_;
  std::vector<Sum> sums_;
  std::vector<Leaf> leaves_;
};

/// A block of rows goes down a level together, so that no step waits for the one before it.
void add_answers(const Booster::Stage& stage, std::span<const std::uint8_t> bins, std::size_t width,
                 std::span<float> estimates) {
  constexpr std::size_t block = 64;
  for (std::size_t first = 0; first < estimates.size(); first += block) {
    const std::size_t count = std::min(block, estimates.size() - first);
    const Booster::Node* const nodes = stage.nodes.data();
    std::array<std::uint32_t, block> at{};
    for (int level = 0; level < stage.depth; ++level) {
      for (std::size_t i = 0; i < count; ++i) {
        const Booster::Node& node = nodes[at[i]];
        at[i] = node.children + (bins[(first + i) * width + node.column] > node.above ? 1 : 0);
      }
    }
    for (std::size_t i = 0; i < count; ++i) estimates[first + i] += nodes[at[i]].answer;
  }
}

}  // namespace

Booster::Booster(const Examples& examples, std::size_t stages) {
  for (std::size_t column = 0; column < examples.width; ++column)
    borders_.push_back(borders_of(examples, column));
  const std::vector<std::uint8_t> bins = bins_of(examples.values);
  std::mt19937 random(1);
  std::vector<float> estimates(examples.targets.size());
  while (stages_.size() < stages) {
    stages_.push_back(StageGrower(examples, bins, estimates, random).stage);
    add_answers(stages_.back(), bins, examples.width, estimates);
  }
}

std::vector<std::uint8_t> Booster::bins_of(std::span<const float> values) const {
  std::vector<std::uint8_t> bins(values.size());
  for (std::size_t first = 0; first < values.size(); first += borders_.size()) {
    for (std::size_t column = 0; column < borders_.size(); ++column) {
      const std::vector<float>& borders = borders_[column];
      bins[first + column] = std::ranges::lower_bound(borders, values[first + column]) - borders.begin();
    }
  }
  return bins;
}

std::vector<float> Booster::predict(std::span<const float> values) const {
  const std::vector<std::uint8_t> bins = bins_of(values);
  std::vector<float> estimates(values.size() / borders_.size());
  for (const Stage& stage : stages_) add_answers(stage, bins, borders_.size(), estimates);
  return estimates;
}

}  // namespace tilesweep
