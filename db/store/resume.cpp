#include "tilesweep/db/store/resume.hpp"

#include <fmt/format.h>

#include <tuple>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/store/load.hpp"

namespace tilesweep::db {

std::optional<Shard> find_shard_to_resume(Connection& connection, const RunSpec& spec, std::int64_t number,
                                          const std::set<std::string>& other_models) {
  std::optional<Shard> meant;
  RunSpec recorded;
  std::tuple<bool, bool, bool> best_likeness;
  for (const Run& run : load_runs(connection)) {
    if (run.imported || (!spec.label.empty() && run.spec.label != spec.label)) continue;
    if (other_models.contains(run.spec.hardware.model)) continue;
    Rows row = connection.query("SELECT id, uid, complete FROM shards WHERE run_id = ? AND number = ?",
                                {run.id, number});
    if (!row.next()) continue;
    const Shard shard{run.id, row.integer(0), row.text(1), row.integer(2) != 0};
    const bool same_grid = run.spec.grid_hash == spec.grid_hash;
    const bool same_model = run.spec.hardware.model == spec.hardware.model;
    const std::tuple likeness{same_grid && same_model, !shard.complete && same_grid, !shard.complete};
    // Among runs of this grid on this model, the latest is meant even where it is complete.
    if (std::get<0>(likeness) || likeness >= best_likeness) {
      std::tie(meant, recorded, best_likeness) = std::tie(shard, run.spec, likeness);
    }
  }
  if (!meant) return {};
  const std::vector<std::string> changed = differences(recorded, spec);
  if (changed.empty()) return meant;
  if (meant->complete) return {};
  throw InputError(
      fmt::format("{}: cannot resume run {}, because this changed: {}. Sweep without --resume to "
                  "start a new run",
                  connection.name(), meant->run, fmt::join(changed, "; ")));
}

}  // namespace tilesweep::db
