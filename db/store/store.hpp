#pragma once

#include "tilesweep/db/run.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {

/// Results of one problem, and perhaps its end. Writing it twice does no more than writing it once.
struct Batch {
  PartId part = 0;
  std::string op;
  std::string problem;
  /// Unknown for an imported problem.
  std::optional<Work> work;
  double floor_us = 0;
  std::vector<Result> results;
  std::optional<Picks> finish;
};

/// Adds rows to the tables. It remembers ids, so it must not outlive the transaction that it is made in.
class Store {
 public:
  explicit Store(Connection& connection) : connection_(connection) {}

  RunId add_run(const Run& run);
  std::int64_t add_shard(RunId run, std::int64_t number, const std::string& uid,
                         std::int64_t planned_problems);
  PartId add_part(std::int64_t shard, const Part& part, const std::string& started_at);
  void add_key(const std::string& op, const std::string& side, const std::string& name, bool is_pair);

  /// Adds what is not there yet. `keys` is a JSON object; where it is "", it is made from the text.
  std::int64_t problem_id(const std::string& op, const std::string& text, const std::string& keys = "");
  std::int64_t blueprint_id(const std::string& op, const std::string& text, const std::string& keys = "");

  void write(RunId run, const Batch& batch);

  /// Notes a write to the shard.
  void advance(std::int64_t shard, bool complete);
  /// A run is complete when all of its shards are here and complete.
  void update_completeness(RunId run);

 private:
  Cell blueprint_or_null(const std::string& op, const std::string& text);
  void finish(std::int64_t trial, const std::string& op, const Picks& picks);

  Connection& connection_;
  std::map<std::string, std::unordered_map<std::string, std::int64_t>> blueprint_ids_;
};

}  // namespace tilesweep::db
