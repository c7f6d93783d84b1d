#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

class Connection;

/// A finished problem of a run. `problem` is Problem::text().
struct ProblemResults {
  std::string op;
  std::string problem;
  double floor_us = 0;
  /// "" where no result is `ok`.
  std::string winner;
  Picks picks;
  /// Of every status, aliases included, without their samples and sensors.
  std::vector<Result> results;
};

/// The best result of a finished problem. An intent's or the table's time is empty unless its pick is `ok`.
struct Winner {
  RunId run = 0;
  std::string device;
  std::string op;
  std::string problem;
  std::string blueprint;
  double time_us = 0;
  std::optional<double> throughput_us;
  std::optional<double> latency_us;
  std::optional<double> table_us;
};

/// Reads a database, and never changes its contents. Use it from one thread at a time.
class Reader {
 public:
  /// Throws InputError for a file that is missing, not ours, or of a newer format.
  explicit Reader(const std::filesystem::path& file);
  ~Reader();

  /// Oldest first.
  std::vector<Run> runs() const;
  /// The latest complete sweep of each device model and cache mode, ordered by both.
  std::vector<Run> latest_runs() const;
  /// Whether a complete run goes before a later one that is not.
  enum class Prefer { complete, latest };
  /// The run with this id, or else the latest with this label for each device model and cache mode. Throws
  /// InputError if there is none.
  std::vector<Run> find_runs(std::string_view id_or_label, Prefer prefer = Prefer::complete) const;
  /// find_runs() of each, with no run twice.
  std::vector<Run> find_all_runs(const std::vector<std::string>& ids_or_labels) const;

  /// In the order of the problems' text. Only one problem is in memory at a time.
  void for_each_problem(RunId run, const std::function<void(const ProblemResults&)>& visit) const;

  /// In the order in which the problems were begun.
  std::vector<Winner> winners(RunId run) const;
  /// How many results have each status.
  std::map<Status, std::int64_t> status_counts(RunId run) const;
  /// Seeds for a search: the latest winner of each problem of an operation on each device model, from sweeps
  /// of any kernel source, complete or not. An old one may have keys that no longer parse.
  std::vector<Winner> earlier_winners(std::string_view op, CacheMode cache) const;

  /// For the rest of db/.
  Connection& connection() const { return *connection_; }

 private:
  std::unique_ptr<Connection> connection_;
};

}  // namespace tilesweep::db
