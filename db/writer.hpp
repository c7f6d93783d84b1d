#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "tilesweep/cost_model/problem.hpp"
#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

/// What an operation's typed view is made from.
struct OperationKeys {
  std::string_view name;
  const Schema* problem;
  const Schema* blueprint;
};

struct WriterOptions {
  std::vector<OperationKeys> operations;
  /// Counts from 0, below RunSpec::shard_count.
  std::int64_t shard = 0;
  std::int64_t planned_problems = 0;
  /// Continues the latest run of this grid, shard and label (any label, if the spec has none). Starts a run
  /// where there is none to continue.
  bool resume = false;
  /// Device models that are swept at the same time. Their runs are not this writer's to continue.
  std::set<std::string> other_models;
  /// Called about once a second while the constructor, add_part() or close() waits for another connection.
  /// It may throw to give up; nothing that was appended is lost.
  std::function<void()> on_wait;
};

/// Records one shard of one run. Every method is safe from many threads.
///
/// append() and finish() never wait for another connection. A thread commits twice a second; while a query
/// holds the database, it keeps the rows in a spool file beside it, which a resumed run also reads. A failure
/// to write, such as a full disk, is thrown by the next call.
class Writer {
 public:
  /// Creates the file if need be. Throws InputError for a file that is not ours, and for a run that cannot
  /// be resumed, saying what changed.
  Writer(const std::filesystem::path& file, const RunSpec& spec, WriterOptions options);
  /// Saves what it can without waiting. The run stays incomplete unless close(true) was called.
  ~Writer();

  RunId run() const;
  bool resumed() const;

  /// Whether finish() had been recorded for the problem when this writer opened.
  bool is_finished(const Problem& problem) const;
  /// What had been recorded of an unfinished problem when this writer opened.
  std::vector<Result> measured(const Problem& problem) const;

  /// Once for each card, before its rows.
  PartId add_part(const Part& part);
  /// A result replaces an earlier one of the same problem and blueprint, as a finalist's does.
  void append(PartId part, const Problem& problem, std::vector<Result> results);
  /// Gives aliases the outcome of their originals, and names the winner: the fastest `ok` finalist.
  void finish(PartId part, const Problem& problem, const Picks& picks);

  /// Waits until every row is in the database. `complete` says that the shard's whole plan was covered.
  void close(bool complete);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilesweep::db
