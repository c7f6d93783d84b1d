#pragma once

#include "tilesweep/db/store/store.hpp"

namespace tilesweep::db {

/// Adds a shard of another database to a run, with its parts, trials and measurements.
void copy_shard(Connection& source, const std::string& uid, Connection& target, RunId run);

void delete_shard(Connection& connection, std::int64_t shard);

}  // namespace tilesweep::db
