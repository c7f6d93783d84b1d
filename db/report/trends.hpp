#pragma once

#include "tilesweep/db/report/series.hpp"
#include "tilesweep/db/run.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db::report {

/// The runs of the same device model and cache mode, each against this run on the problems that they share.
Json history(Connection& connection, const Run& run, const std::vector<Best>& winners, std::size_t share);

/// Each pair of device models, on the problems that they share.
Json generations(Connection& connection);

}  // namespace tilesweep::db::report
