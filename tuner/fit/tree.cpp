#include "tilesweep/tuner/fit/tree.hpp"

#include <algorithm>
#include <cmath>

namespace tilesweep {
namespace {

constexpr int forest_size = 40;
/// Mixed problems for each swept one, and how many times the swept one itself counts among them.
constexpr int mixtures = 16;
constexpr int copies = 3;
/// Splits should tell good from mediocre, not bad from worse.
constexpr float worst_loss_for_splits = 0.25F;
/// The part of a leaf's opinion that comes from all rows, so that it shuns what is ruinous elsewhere.
constexpr float general_share = 0.05F;
/// What a leaf must take off the mean loss to earn its place.
constexpr double least_gain_of_leaf = 1e-5;

/// Where a blueprint is refused, a problem gets another: here, the best for all problems.
std::vector<Point> swept_points(const Rows& rows, const std::vector<int>& palette) {
  const std::vector<int> general =
      choose_ranking(rows, std::vector<float>(rows.size(), 1.F / rows.size()), palette);
  std::vector<Point> points;
  for (const Slowdowns::Row* row : rows) {
    Point& point = points.emplace_back(Point{row->features, {}});
    std::ranges::transform(palette, point.losses.begin(), [&](int blueprint) {
      const Slowdowns::Cell& cell = row->cells[blueprint];
      return std::min(loss_of(cell.kind == Slowdowns::Kind::refused ? row->first_of(general) : cell),
                      worst_loss_for_splits);
    });
  }
  return points;
}

/// Problems that users might run. Each keeps one row's pairs, which make sense only together, and takes about
/// half of its other keys from other rows.
std::vector<Point> mixed_points(const Rows& rows, const DerivedFeatures& derived, std::mt19937& random) {
  std::vector<Point> points;
  for (const Slowdowns::Row* row : rows) {
    points.insert(points.end(), copies, {row->features, {}});
    const ProblemType& type = row->problem->type();
    for (int i = 0; i < mixtures; ++i) {
      Record mixed = row->problem->record();
      for (std::size_t key = 0; key < type.schema.size(); ++key) {
        if (type.schema[key].kind == FieldKind::pair || random() % 2 == 0) continue;
        mixed.set(key, rows[random() % rows.size()]->problem->record().values()[key]);
      }
      try {
        const Problem problem(type, mixed.words());
        compute_features(problem, derived, points.emplace_back().features);
      } catch (const InputError&) {
        continue;  // These values are invalid together.
      }
    }
  }
  return points;
}

class Distiller {
 public:
  Distiller(const Slowdowns& slowdowns, const Rows& rows)
      : rows_(rows), palette_(choose_palette(rows, slowdowns.sound)) {
    std::mt19937 random(1);
    const std::size_t features = slowdowns.feature_names.size();
    const std::vector<Point> swept = swept_points(rows, palette_);
    for (int i = 0; i < forest_size; ++i)
      forest_.push_back(grow_partition(
          swept, {.features = features, .least_in_leaf = 1, .deepest = 20, .random = &random}));
    points_ = mixed_points(rows, slowdowns.derived, random);
    for (Point& point : points_) {
      for_each_neighbour(point, [&](int row, float weight) { add(point.losses, swept[row].losses, weight); });
    }
    grown_ = grow_partition(points_, {.features = features, .least_in_leaf = 4, .deepest = 13});
    prune(0);
    copy(0);
  }

  Tree tree;

 private:
  /// The rows that share a leaf of the forest with the point. Their weights add up to 1.
  void for_each_neighbour(const Point& point, const auto& visit) const {
    for (const Partition& partition : forest_) {
      const std::vector<int>& members = partition.nodes[partition.leaf_of(point.features)].members;
      for (const int row : members) visit(row, 1.F / (forest_size * members.size()));
    }
  }

  /// Makes a leaf of each branch that does not pay, and returns the subtree's cost.
  double prune(std::size_t at) {
    Partition::Node& node = grown_.nodes[at];
    Losses total{};
    for (const int member : node.members) add(total, points_[member].losses);
    const double as_leaf =
        *std::min_element(total.begin(), total.begin() + palette_.size()) / points_.size() +
        least_gain_of_leaf;
    const double as_branch = node.feature < 0 ? HUGE_VAL : prune(at + 1) + prune(node.above);
    if (as_leaf <= as_branch) node.feature = -1;
    return std::min(as_leaf, as_branch);
  }

  std::vector<int> ranking_for(const std::vector<int>& members) const {
    std::vector<float> weights(rows_.size(), general_share / rows_.size());
    for (const int member : members) {
      for_each_neighbour(points_[member], [&](int row, float weight) {
        weights[row] += (1 - general_share) * weight / members.size();
      });
    }
    return choose_ranking(rows_, weights, palette_);
  }

  /// Appends a subtree to `tree`, and joins leaves that agree.
  void copy(std::size_t from) {
    const Partition::Node& node = grown_.nodes[from];
    auto& [partition, rankings] = tree;
    const std::size_t at = rankings.size();
    partition.nodes.push_back({node.feature, node.at_most});
    rankings.push_back(node.feature < 0 ? ranking_for(node.members) : std::vector<int>());
    if (node.feature < 0) return;
    copy(from + 1);
    partition.nodes[at].above = rankings.size();
    copy(node.above);
    if (rankings.size() != at + 3 || rankings[at + 1] != rankings[at + 2]) return;
    partition.nodes[at].feature = -1;
    rankings[at] = rankings[at + 1];
    partition.nodes.resize(at + 1);
    rankings.resize(at + 1);
  }

  const Rows& rows_;
  std::vector<int> palette_;
  std::vector<Partition> forest_;
  std::vector<Point> points_;
  Partition grown_;
};

}  // namespace

Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows) { return Distiller(slowdowns, rows).tree; }

}  // namespace tilesweep
