#include "tilesweep/tuner/fit/tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tilesweep/tuner/fit/mixtures.hpp"
#include "tilesweep/tuner/fit/predictor.hpp"

namespace tilesweep {
namespace {

constexpr std::size_t most_contenders = 160;
constexpr int mixtures = 40;
/// Splits should tell good from mediocre, not bad from worse.
constexpr float worst_loss_for_splits = 0.2F;
/// A leaf shuns what is ruinous on the swept problems at large, the more so the fewer there are to learn
/// from.
constexpr float general_problems = 4;
/// What a leaf must take off the mean loss to earn its place.
constexpr double least_gain_of_leaf = 1e-5;

/// The best blueprints, then the best of the rest, and so on: on another problem a runner-up may win.
std::vector<int> choose_contenders(const Rows& rows, std::vector<int> rest) {
  std::vector<int> contenders;
  for (std::vector<int> next;
       contenders.size() < most_contenders && !(next = choose_palette(rows, rest)).empty();) {
    contenders.insert(contenders.end(), next.begin(), next.end());
    std::erase_if(rest, [&](int blueprint) { return std::ranges::count(next, blueprint) > 0; });
  }
  contenders.resize(std::min(contenders.size(), most_contenders));
  return contenders;
}

class Distiller {
 public:
  Distiller(const Slowdowns& slowdowns, const Rows& rows)
      : contenders_(choose_contenders(rows, slowdowns.sound)), problems_(mix_problems(rows, mixtures)) {
    const Predictor predictor(slowdowns, rows, contenders_);
    for (const Problem& problem : problems_) predicted_.push_back(predictor.predict(problem));
    for (const Slowdowns::Row* row : rows) {
      Slowdowns::Row& own = swept_.emplace_back(*row);
      own.cells.clear();
      for (const int blueprint : contenders_) own.cells.push_back(row->cells[blueprint]);
    }
    std::vector<int> places(contenders_.size());
    std::iota(places.begin(), places.end(), 0);
    Rows all = rows_of(predicted_);
    std::ranges::copy(rows_of(swept_), std::back_inserter(all));
    palette_ = choose_palette(all, places);
    for (const Slowdowns::Row& row : predicted_) points_.push_back(point_of(row));
    grown_ = grow_partition(points_,
                            {.features = slowdowns.feature_names.size(), .least_in_leaf = 4, .deepest = 16});
    prune(0);
    copy(0);
  }

  Tree tree;

 private:
  Point point_of(const Slowdowns::Row& row) const {
    Point point{row.features, {}};
    const auto loss = [](const Slowdowns::Cell& cell) {
      return cell.kind == Slowdowns::Kind::refused ? worst_loss_for_splits
                                                   : std::min(loss_of(cell), worst_loss_for_splits);
    };
    for (std::size_t i = 0; i < palette_.size(); ++i) point.losses.at(i) = loss(row.cells[palette_[i]]);
    point.losses.at(palette_.size()) = loss(row.throughput);
    return point;
  }

  /// Makes a leaf of each branch that does not pay, and returns the subtree's cost.
  double prune(std::size_t at) {
    Partition::Node& node = grown_.nodes[at];
    Losses total{};
    for (const int member : node.members) add(total, points_[member].losses);
    const double as_leaf =
        *std::min_element(total.begin(), total.begin() + palette_.size() + 1) / points_.size() +
        least_gain_of_leaf;
    const double as_branch = node.feature < 0 ? HUGE_VAL : prune(at + 1) + prune(node.above);
    if (as_leaf <= as_branch) node.feature = -1;
    return std::min(as_leaf, as_branch);
  }

  std::vector<int> ranking_for(const std::vector<int>& members) const {
    const float general_share = general_problems / (general_problems + swept_.size());
    Rows rows;
    for (const int member : members) rows.push_back(&predicted_[member]);
    std::vector<float> weights(rows.size(), (1 - general_share) / rows.size());
    for (const Slowdowns::Row& row : swept_) rows.push_back(&row);
    weights.resize(rows.size(), general_share / swept_.size());
    std::vector<int> ranking = choose_ranking(rows, weights, palette_);
    for (int& place : ranking) place = contenders_[place];
    return ranking;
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

  std::vector<int> contenders_;
  /// Places among the contenders, by which the cells of `predicted_` and `swept_` go too.
  std::vector<int> palette_;
  std::vector<Problem> problems_;
  std::vector<Slowdowns::Row> predicted_;
  std::vector<Slowdowns::Row> swept_;
  std::vector<Point> points_;
  Partition grown_;
};

}  // namespace

Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows) { return Distiller(slowdowns, rows).tree; }

}  // namespace tilesweep
