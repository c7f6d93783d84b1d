#pragma once

#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {

// Our views are those of db/views.sql, and OP_results for each operation. A user's own are left alone.

/// Replaces the views in the file. Call it in a transaction.
void store_views(Connection& connection);
void drop_views(Connection& connection);
/// Puts temporary views in front of the file's, which an earlier release may have written.
void shadow_views(Connection& connection);

}  // namespace tilesweep::db
