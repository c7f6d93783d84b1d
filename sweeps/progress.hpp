#pragma once

#include <array>
#include <string>
#include <vector>

#include "tilesweep/db/run.hpp"
#include "tilesweep/sweeps/duration.hpp"

namespace tilesweep::sweeps {

/// What this process has done of one run.
struct Tally {
  // Problems: finished before a resume, covered by a budget's first walk, finished, and of those, with a
  // search that the budget ended.
  std::int64_t skipped = 0;
  std::int64_t covered = 0;
  std::int64_t finished = 0;
  std::int64_t cut_short = 0;
  /// Finished problems with a finalist that is flagged as noisy.
  std::int64_t noisy = 0;
  // Blueprints: verified and timed, and `ok` as the alias of another.
  std::int64_t measured = 0;
  std::int64_t aliases = 0;
  /// The first message of each status.
  std::array<std::string, status_names.size()> examples;

  void count(const db::Result& result);
};

/// Writes to standard error: a bar on a terminal, and in a log a line now and then.
class Progress {
 public:
  explicit Progress(std::optional<Moment> end);
  ~Progress() { clear(); }

  /// The tally must live as long as update() is called.
  void add(const Tally& tally, std::int64_t problems);
  void update();
  /// A line that stays.
  void say(std::string_view message);
  void clear();

 private:
  std::optional<Moment> end_;
  bool terminal_;
  bool drawn_ = false;
  std::vector<const Tally*> tallies_;
  std::int64_t problems_ = 0;
  Moment start_ = Clock::now();
  Moment shown_ = start_;
};

}  // namespace tilesweep::sweeps
