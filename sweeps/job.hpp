#pragma once

#include <map>
#include <string>

#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/sweeps/protocol.hpp"

namespace tilesweep::sweeps {

/// How a worker ended in the middle of a task.
struct Death {
  InFlight in_flight;
  bool timed_out = false;
  std::string message;
};

/// One problem on its way through a worker: what is left of it, and what is known. It does no input or
/// output.
class Job {
 public:
  /// A longer list of blueprints is measured in several tasks, each with its finalists, to bound the memory.
  static constexpr std::int64_t blueprints_in_a_task = 4096;

  enum class Scope { picks, everything };

  /// The grid and the hardware must outlive it. An `earlier_winner` is measured as a further pick.
  Job(const Grid& grid, const Hardware& hardware, const Problem& problem, Scope scope, Results known,
      const std::string& earlier_winner);

  const Problem& problem() const { return problem_; }
  const db::Picks& picks() const { return picks_; }
  Scope scope() const { return scope_; }
  bool is_pick(const std::string& blueprint) const;
  /// Whether every pick has its final outcome.
  bool is_covered() const;
  /// The fastest `ok` finalist, or null.
  const db::Result* winner() const;
  bool has_noisy_finalist() const;

  /// What is left to do of the current task.
  Task task() const;
  std::int64_t tasks_left() const;
  /// Moves on from a task that is done. False if it was the last.
  bool advance();

  /// Keeps a result, and says whether it is the blueprint's first.
  bool note(const db::Result& result);

  struct Verdict {
    /// The blueprints that are to blame. They are still to be noted.
    Results charged;
    /// Whether another try at the task would only end the same way.
    bool abandon = false;
  };
  /// The first death charges nothing, as many blueprints were in flight; the task then goes on singly.
  Verdict judge(const Death& death);

  /// Its share of what is left of a budget when its turn comes.
  double share = 1;
  /// A budget ended a task before all of its blueprints were measured.
  bool cut_short = false;

 private:
  std::vector<std::string> blueprints() const;

  const Grid* grid_;
  const Hardware* hardware_;
  Problem problem_;
  db::Picks picks_;
  std::vector<std::string> finalists_;
  Scope scope_;
  std::map<std::string, db::Result> known_;
  std::int64_t first_ = 0;
  bool singly_ = false;
};

}  // namespace tilesweep::sweeps
