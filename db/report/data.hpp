#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tilesweep/db/run.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {

/// What the report's scripts draw.
nlohmann::json report_data(Connection& connection, const std::vector<Run>& runs);

}  // namespace tilesweep::db
