#include "tilesweep/tuner/fit/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tilesweep {
namespace {

struct Split {
  int feature = -1;
  float at_most = 0;
  double score = 1e-9;
};

/// A number from `low` up to but not including `high`, halfway on a logarithmic scale, with few digits where
/// it can be.
float between(float low, float high) {
  const double exact = low > 0 ? std::sqrt(double{low} * high) : high / 2;
  const double unit = std::pow(10.0, std::floor(std::log10(exact)) - 2);
  const auto rounded = static_cast<float>(std::round(exact / unit) * unit);
  return low <= rounded && rounded < high ? rounded : low;
}

/// Proportional to the squared error that a split removes.
double separation(const Losses& below, std::size_t count, const Losses& total, std::size_t size) {
  const float share = static_cast<float>(count) / size;
  Losses excess = below;
  add(excess, total, -share);
  return std::transform_reduce(excess.begin(), excess.end(), excess.begin(), 0.F) / (share * (1 - share));
}

class Grower {
 public:
  Grower(std::span<const Point> points, const Growth& growth) : points_(points), growth_(growth) {}

  void grow(const std::vector<int>& members, int depth) {
    const Split split = depth < growth_.deepest && members.size() >= 2 * growth_.least_in_leaf
                            ? best_split(members)
                            : Split();
    const std::size_t at = partition.nodes.size();
    partition.nodes.push_back({split.feature, split.at_most, 0, members});
    if (split.feature < 0) return;
    std::vector<int> below, above;
    for (const int member : members)
      (points_[member].features[split.feature] <= split.at_most ? below : above).push_back(member);
    grow(below, depth + 1);
    partition.nodes[at].above = partition.nodes.size();
    grow(above, depth + 1);
  }

  Partition partition;

 private:
  Split best_split(const std::vector<int>& members) const {
    Losses total{};
    for (const int member : members) add(total, points_[member].losses);
    Split best;
    std::vector<std::pair<float, int>> sorted(members.size());
    for (std::size_t feature = 0; feature < growth_.features; ++feature) {
      std::ranges::transform(members, sorted.begin(),
                             [&](int i) { return std::pair(points_[i].features[feature], i); });
      std::ranges::sort(sorted);
      scan(static_cast<int>(feature), sorted, total, best);
    }
    return best;
  }

  void scan(int feature, const std::vector<std::pair<float, int>>& sorted, const Losses& total,
            Split& best) const {
    const std::size_t least = growth_.least_in_leaf;
    if (sorted[least - 1].first == sorted[sorted.size() - least].first) return;
    Losses below{};
    for (std::size_t count = 1; count + least <= sorted.size(); ++count) {
      add(below, points_[sorted[count - 1].second].losses);
      const float low = sorted[count - 1].first;
      const float high = sorted[count].first;
      if (count < least || low == high) continue;
      const double score = separation(below, count, total, sorted.size());
      // Features that split alike differ only by rounding; the first of them is kept.
      if (score > best.score * 1.0001) best = {feature, between(low, high), score};
    }
  }

  std::span<const Point> points_;
  Growth growth_;
};

}  // namespace

Partition grow_partition(std::span<const Point> points, const Growth& growth) {
  std::vector<int> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  Grower grower(points, growth);
  grower.grow(all, 0);
  return std::move(grower.partition);
}

}  // namespace tilesweep
