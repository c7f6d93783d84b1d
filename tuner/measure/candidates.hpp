#pragma once

#include "tilesweep/tuner/measure/task.hpp"

namespace tilesweep {

/// One distinct launch of a task.
struct Candidate {
  /// The first is the one that is measured; the others are its aliases.
  std::vector<Blueprint> blueprints;
  /// Null where the blueprint does not resolve.
  std::unique_ptr<Recipe> recipe;
  std::optional<Measurement> result;
  /// Whether the task names it as a finalist.
  bool named = false;
  /// How many of `blueprints` the caller already has `result` for.
  std::size_t reported = 0;

  bool is_ok() const { return result && result->status == Status::ok; }
  void set_result(Measurement measurement);
  void fail(Status status, std::string message) {
    set_result({.status = status, .message = std::move(message)});
  }
  /// Appends the outcomes of `blueprints` from index `first` on.
  void append_outcomes(std::vector<Outcome>& outcomes, std::size_t first = 0) const;
};

/// Resolves every blueprint of a task, in the order of measuring: the named ones first. Those that are known
/// or refused have their result.
std::vector<Candidate> gather_candidates(const Operation& operation, const TuningTask& task,
                                         const Hardware& hardware);

}  // namespace tilesweep
