#pragma once

#include <map>

#include "tilesweep/tuner/fit/booster.hpp"
#include "tilesweep/tuner/fit/ranking.hpp"

namespace tilesweep {

/// Estimates how blueprints do on a problem that was not swept. It goes by what a blueprint launches there,
/// so each measurement teaches it about the other blueprints too.
class Predictor {
 public:
  /// Learns from `rows`, which are some of `slowdowns`. That and `blueprints` must outlive it.
  Predictor(const Slowdowns& slowdowns, const Rows& rows, std::span<const int> blueprints);

  /// A row with a cell for each place in `blueprints`, and none for `latency`.
  Slowdowns::Row predict(const Problem& problem) const;

 private:
  /// Appends what the model is told of a launch.
  void describe(const Slowdowns::Row& row, const Blueprint& blueprint, const Recipe& recipe,
                std::vector<float>& values) const;
  Examples examples_of(const Rows& rows) const;
  /// The first blueprint of the operation's space for each launch, by its identity.
  std::map<std::string, Blueprint> space_of(const Problem& problem) const;
  bool follow_the_space(const Rows& rows) const;

  const Slowdowns& slowdowns_;
  std::span<const int> blueprints_;
  /// Whether the sweep tried the operation's own space, and not a list that is the same for every problem.
  bool follows_space_;
  Booster booster_;
};

}  // namespace tilesweep
