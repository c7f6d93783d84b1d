#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/sweeps/grid.hpp"

namespace tilesweep::sweeps {

struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  /// "I/N". Throws InputError.
  static Shard parse(std::string_view text);
  /// Of each `count` problems in a row, every shard owns one.
  bool owns(std::int64_t ordinal) const;
};

/// Walks a shard's problems in the order of the file, leaving out repeats. The grid must outlive it.
class ProblemCursor {
 public:
  ProblemCursor(const Grid& grid, Shard shard) : grid_(&grid), shard_(shard) {}

  /// Throws InputError for values that are invalid together.
  std::optional<Problem> next();

 private:
  bool is_new(const Problem& problem);

  const Grid* grid_;
  Shard shard_;
  std::size_t table_ = 0;
  std::int64_t index_ = 0;
  std::int64_t distinct_ = 0;
  /// Hashes, in open addressing: a set of nodes would need gigabytes for the largest grids.
  std::vector<std::uint64_t> seen_ = std::vector<std::uint64_t>(64);
};

/// A problem that stands for `weight` of a plan's.
struct WeightedProblem {
  Problem problem;
  double weight;
};

/// One shard of a grid, checked and counted without being stored.
class SweepPlan {
 public:
  /// Up to this many combinations are all checked and counted first. Of more, this many are.
  static constexpr std::int64_t checked_first = 100'000;

  /// Throws InputError for an invalid problem, and for a grid that is plainly past `max_measurements`.
  SweepPlan(Grid grid, Shard shard);

  const Grid& grid() const { return grid_; }
  Shard shard() const { return shard_; }
  ProblemCursor problems() const { return {grid_, shard_}; }
  /// Where it is not exact, it includes repeats.
  std::int64_t problem_count() const { return problem_count_; }
  bool is_exact() const { return combinations_ <= checked_first; }

  /// Every problem if there are at most `most`, and else about that many.
  std::vector<WeightedProblem> sample(std::int64_t most) const;
  std::int64_t blueprint_count(const Problem& problem, const Hardware& hardware) const;
  /// Whether the problem's blueprints include the one with this canonical text.
  bool has_blueprint(const Problem& problem, const Hardware& hardware, const std::string& blueprint) const;
  /// Throws InputError where the operations' own spaces take the grid past `max_measurements`.
  void require_within_limit(const Hardware& hardware) const;

 private:
  template <class Visit>
  void visit_sample(std::int64_t most, Visit visit) const;
  void require_within_limit(double measurements) const;

  Grid grid_;
  Shard shard_;
  std::int64_t combinations_ = 0;
  std::int64_t problem_count_ = 0;
};

}  // namespace tilesweep::sweeps
