#include "tilesweep/db/prune.hpp"

#include "tilesweep/db/store/format.hpp"

namespace tilesweep::db {
namespace {

std::vector<RunId> old_runs(Connection& connection, const PruneOptions& options) {
  std::vector<RunId> runs;
  Rows row = connection.query(
      "SELECT id FROM ("
      "  SELECT r.id, started_at, total(complete) OVER ("
      "    PARTITION BY model, cache, iif(source = 'sweep', '', grid_hash)"
      "    ORDER BY started_at DESC, r.id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS newer"
      "  FROM runs r JOIN devices d ON d.id = device_id) "
      "WHERE newer >= ? AND julianday('now') - julianday(started_at) >= ?",
      {options.keep, options.older_than_days});
  while (row.next()) runs.push_back(row.integer(0));
  return runs;
}

/// An unfinished trial keeps everything: it has no winner yet, and may be resumed.
std::int64_t drop_samples(Connection& connection, RunId run) {
  const std::int64_t dropped = connection.execute(
      "UPDATE measurements SET samples = NULL WHERE samples IS NOT NULL "
      "AND trial_id IN (SELECT id FROM trials WHERE run_id = ? AND finished) "
      "AND NOT EXISTS (SELECT 1 FROM trials WHERE id = trial_id "
      "                AND blueprint_id IN (winner_id, throughput_id, latency_id, table_id))",
      {run});
  if (dropped > 0) connection.execute("UPDATE runs SET pruned = 1 WHERE id = ?", {run});
  return dropped;
}

}  // namespace

Pruned prune(const std::filesystem::path& file, const PruneOptions& options, const OnWait& on_wait) {
  // Refuses a missing file, which open_to_write would create.
  open_to_read(file);
  const auto connection = open_to_write(file, on_wait);
  Pruned pruned;
  const auto work = [&] {
    pruned = {};
    for (const RunId run : old_runs(*connection, options)) {
      const std::int64_t dropped = drop_samples(*connection, run);
      pruned.runs += dropped > 0 ? 1 : 0;
      pruned.results += dropped;
    }
  };
  retry_while_busy(on_wait, [&] { connection->transaction(work); });
  if (pruned.results > 0) retry_while_busy(on_wait, [&] { connection->run_script("VACUUM"); });
  return pruned;
}

}  // namespace tilesweep::db
