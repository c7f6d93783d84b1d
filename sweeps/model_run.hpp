#pragma once

#include <deque>

#include "tilesweep/db/writer.hpp"
#include "tilesweep/sweeps/history.hpp"
#include "tilesweep/sweeps/job.hpp"
#include "tilesweep/sweeps/plan.hpp"
#include "tilesweep/sweeps/progress.hpp"
#include "tilesweep/sweeps/sweep.hpp"

namespace tilesweep::sweeps {

/// The plan on one device model. It deals problems to that model's lanes, and records what they report.
///
/// With a budget it walks the plan twice: first for the picks and earlier winners alone, so that every
/// problem is covered, and then with a share of the time that is left, by their size.
class ModelRun {
 public:
  /// Opens the database. The first three must outlive it.
  ModelRun(const SweepPlan& plan, const SweepOptions& options, Progress& progress, const DeviceInfo& device,
           const Ceilings& ceilings, std::int64_t lanes, const std::set<std::string>& other_models);

  const Hardware& hardware() const { return hardware_; }
  db::RunId id() const { return writer_.run(); }
  const Tally& tally() const { return tally_; }
  void start(std::optional<Moment> end);
  bool is_started() const { return started_.has_value(); }

  // For the lanes.
  db::PartId add_part(const DeviceInfo& device, const Ceilings& ceilings);
  /// Jobs that a lane should hold: some, to compile ahead, but not the last few while other lanes idle.
  std::int64_t queue_depth() const;
  bool has_work();
  std::optional<Job> take();
  Task task_of(const Job& job);
  void record(db::PartId part, Job& job, Results results);
  void finish(db::PartId part, const Job& job);
  /// A lane has stopped, and these were not finished.
  void leave(std::deque<Job> jobs);

  /// Whether nothing is left, or no lane is left to do it.
  bool is_over() { return lanes_ == 0 || (!has_work() && dealt_ == 0); }
  /// After the lanes have stopped. Where time is up, the covered problems are finished as they stand.
  /// Returns whether the run is complete.
  bool close(bool time_is_up);

 private:
  std::string earlier_winner(const Problem& problem);
  std::optional<Job> next_job();

  const SweepPlan& plan_;
  const SweepOptions& options_;
  Progress& progress_;
  Hardware hardware_;
  Ceilings ceilings_;
  History history_;
  db::Writer writer_;
  std::int64_t lanes_;
  std::optional<Moment> started_;
  std::optional<Moment> end_;
  std::optional<db::PartId> last_part_;

  Job::Scope scope_;
  ProblemCursor cursor_;
  bool walked_ = false;
  /// Problems of this walk that the cursor has passed, and jobs that lanes hold.
  std::int64_t passed_ = 0;
  std::int64_t dealt_ = 0;
  /// Summed in a budget's first walk, and counted down in its second.
  double weight_left_ = 0;
  Seconds least_slice_{};
  std::deque<Job> waiting_;
  Tally tally_;
};

}  // namespace tilesweep::sweeps
