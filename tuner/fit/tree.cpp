#include "tilesweep/tuner/fit/tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tilesweep {
namespace {

constexpr std::size_t least_in_leaf = 2;
constexpr int deepest = 12;
constexpr float shrinkage = 8;

struct Split {
  int feature = -1;
  float at_most = 0;
  double score = 0;
};

class Grower {
 public:
  Grower(const Slowdowns& slowdowns, const Rows& rows)
      : rows_(rows),
        palette_(choose_palette(rows, slowdowns.sound)),
        features_(std::ssize(slowdowns.feature_names)) {
    const std::vector<float> even(rows.size(), 1.F / rows.size());
    const std::vector<int> overall = choose_ranking(rows, even, palette_);
    for (const Slowdowns::Row* row : rows) {
      for (const int blueprint : palette_) {
        const Slowdowns::Cell& cell = row->cells[blueprint];
        losses_.push_back(loss_of(cell.kind == Slowdowns::Kind::refused ? row->first_of(overall) : cell));
      }
    }
    std::vector<int> all(rows.size());
    std::iota(all.begin(), all.end(), 0);
    grow(all, even, 0);
  }

  Tree tree;

 private:
  Split best_split(std::vector<int> members) const {
    const std::size_t width = palette_.size();
    std::vector<double> total(width);
    for (const int row : members) {
      for (std::size_t k = 0; k < width; ++k) total[k] += losses_[row * width + k];
    }
    Split best;
    for (int feature = 0; feature < features_; ++feature) {
      const auto value = [&](int row) { return rows_[row]->features[feature]; };
      std::ranges::stable_sort(members, {}, value);
      std::vector<double> below(width);
      for (std::size_t count = 1; count + least_in_leaf <= members.size(); ++count) {
        for (std::size_t k = 0; k < width; ++k) below[k] += losses_[members[count - 1] * width + k];
        const float low = value(members[count - 1]);
        const float high = value(members[count]);
        if (count < least_in_leaf || low == high) continue;
        const double rest = members.size() - count;
        double score = 0;
        for (std::size_t k = 0; k < width; ++k)
          score += std::pow(below[k] / count - (total[k] - below[k]) / rest, 2);
        score *= count * rest;
        if (score > best.score * 1.000001)
          best = {feature, std::max(low, std::min(std::sqrt(low * high), std::nextafter(high, low))), score};
      }
    }
    return best;
  }

  void grow(const std::vector<int>& members, const std::vector<float>& weights, int depth) {
    const Split split = depth < deepest ? best_split(members) : Split();
    const std::size_t at = tree.nodes.size();
    tree.nodes.push_back({split.feature, split.at_most});
    if (split.feature < 0) {
      tree.nodes[at].ranking = choose_ranking(rows_, weights, palette_);
      return;
    }
    for (const bool above : {false, true}) {
      std::vector<int> side;
      for (const int row : members) {
        if ((rows_[row]->features[split.feature] > split.at_most) == above) side.push_back(row);
      }
      const float trust = 1 / (1 + shrinkage / members.size());
      std::vector<float> shifted = weights;
      for (const int row : members) shifted[row] -= trust / members.size();
      for (const int row : side) shifted[row] += trust / side.size();
      tree.nodes[at].above = tree.nodes.size();
      grow(side, shifted, depth + 1);
    }
    if (tree.nodes.size() == at + 3 && tree.nodes[at + 1].ranking == tree.nodes[at + 2].ranking) {
      tree.nodes[at] = tree.nodes[at + 1];
      tree.nodes.resize(at + 1);
    }
  }

  const Rows& rows_;
  std::vector<int> palette_;
  int features_;
  std::vector<float> losses_;
};

}  // namespace

Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows) { return Grower(slowdowns, rows).tree; }

}  // namespace tilesweep
