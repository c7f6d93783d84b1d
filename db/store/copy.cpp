#include "tilesweep/db/store/copy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesweep::db {
namespace {

using Id = std::int64_t;
/// From an id of the source to the target's.
using Translation = std::function<Id(Id)>;

/// Copies rows of one table whole, so that it needs no list of their columns.
class TableCopier {
 public:
  TableCopier(Connection& source, Connection& target, const std::string& table, const std::string& condition,
              const std::map<std::string, Translation>& translations)
      : source_(source),
        target_(target),
        select_(fmt::format("SELECT * FROM {} WHERE {}", table, condition)) {
    const std::vector<std::string> columns = source.query(select_).names();
    has_id_ = columns.front() == "id";
    insert_ = fmt::format("INSERT INTO {} VALUES ({}){}", table,
                          fmt::join(std::vector(columns.size(), '?'), ", "), has_id_ ? " RETURNING id" : "");
    for (const auto& [column, translation] : translations) {
      translations_.emplace_back(std::find(columns.begin(), columns.end(), column) - columns.begin(),
                                 translation);
    }
  }

  /// Returns the new id of each row by its old one, where the table has ids.
  std::map<Id, Id> copy(const Cell& parameter) {
    std::map<Id, Id> ids;
    for (Rows row = source_.query(select_, {parameter}); row.next();) {
      std::vector<Cell> cells = row.cells();
      for (const auto& [column, translate] : translations_) {
        if (Id* id = std::get_if<Id>(&cells.at(column))) *id = translate(*id);
      }
      if (has_id_) cells.front() = Cell();
      if (Rows added = target_.query(insert_, cells); added.next()) ids[row.integer(0)] = added.integer(0);
    }
    return ids;
  }

 private:
  Connection& source_;
  Connection& target_;
  std::string select_;
  std::string insert_;
  bool has_id_ = false;
  std::vector<std::pair<std::size_t, Translation>> translations_;
};

constexpr const char* of_shard =
    "run_id = (SELECT run_id FROM shards WHERE id = ?1) "
    "AND part_id IN (SELECT id FROM parts WHERE shard_id = ?1)";

}  // namespace

void copy_shard(Connection& source, const std::string& uid, Connection& target, RunId run) {
  Store store(target);
  for (Rows key = source.query("SELECT op, side, name, is_pair FROM op_keys ORDER BY id"); key.next();) {
    store.add_key(key.text(0), key.text(1), key.text(2), key.integer(3) != 0);
  }
  const Translation to_run = [&](Id) { return run; };
  const Translation problem = [&](Id id) {
    Rows row = source.query("SELECT op, text, keys FROM problems WHERE id = ?", {id});
    row.next();
    return store.problem_id(row.text(0), row.text(1), row.text(2));
  };
  std::unordered_map<Id, Id> blueprints;
  const Translation blueprint = [&](Id id) {
    if (const auto known = blueprints.find(id); known != blueprints.end()) return known->second;
    Rows row = source.query("SELECT op, text, keys FROM blueprints WHERE id = ?", {id});
    row.next();
    return blueprints[id] = store.blueprint_id(row.text(0), row.text(1), row.text(2));
  };
  const auto by = [](const std::map<Id, Id>& ids) -> Translation {
    return [&ids](Id id) { return ids.at(id); };
  };

  const auto shards = TableCopier(source, target, "shards", "uid = ?", {{"run_id", to_run}}).copy(uid);
  for (const auto& [shard, copy] : shards) {
    const auto parts =
        TableCopier(source, target, "parts", "shard_id = ?", {{"shard_id", by(shards)}}).copy(shard);
    const auto trials = TableCopier(source, target, "trials", of_shard + std::string(" ORDER BY id"),
                                    {{"run_id", to_run},
                                     {"problem_id", problem},
                                     {"part_id", by(parts)},
                                     {"winner_id", blueprint},
                                     {"throughput_id", blueprint},
                                     {"latency_id", blueprint},
                                     {"table_id", blueprint}})
                            .copy(shard);
    TableCopier measurements(source, target, "measurements", "trial_id = ?",
                             {{"trial_id", by(trials)},
                              {"blueprint_id", blueprint},
                              {"part_id", by(parts)},
                              {"alias_of_id", blueprint}});
    for (const auto& trial : trials) measurements.copy(trial.first);
  }
}

void delete_shard(Connection& connection, std::int64_t shard) {
  connection.execute(
      fmt::format("DELETE FROM measurements WHERE trial_id IN (SELECT id FROM trials WHERE {})", of_shard),
      {shard});
  connection.execute(fmt::format("DELETE FROM trials WHERE {}", of_shard), {shard});
  connection.execute("DELETE FROM parts WHERE shard_id = ?", {shard});
  connection.execute("DELETE FROM shards WHERE id = ?", {shard});
}

}  // namespace tilesweep::db
