#pragma once

#include "tilesweep/db/run.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {

/// Oldest first.
std::vector<Run> load_runs(Connection& connection);

/// Of the parts of a run that measured theirs.
std::map<PartId, Ceilings> load_ceilings(Connection& connection, RunId run);

/// From compute_ops, read_bytes, written_bytes, sector_bytes, dtype and bound_by_matrix_rate.
Work read_work(const Rows& row, int first_column);

enum class Detail { times, everything };

/// The results of one trial, in an order that does not depend on how the database was built. Detail::times
/// leaves out samples and sensors.
std::vector<Result> load_results(Connection& connection, std::int64_t trial, Detail detail);

}  // namespace tilesweep::db
