#pragma once

#include "tilesweep/cost_model/embedded_file.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep {
/// db/migrations/, in order. A database's format version is the number of them that it has had.
std::span<const EmbeddedFile> migration_files();
}  // namespace tilesweep

namespace tilesweep::db {

using Migrations = std::span<const EmbeddedFile>;

// Both throw InputError, with the file untouched, where it is not ours or is of a newer format.

/// The contents never change: an older format is migrated in a temporary copy. The views are this release's.
std::unique_ptr<Connection> open_to_read(const std::filesystem::path& file,
                                         Migrations migrations = migration_files());

/// Creates the file if need be, and brings it to the current format.
std::unique_ptr<Connection> open_to_write(const std::filesystem::path& file, const OnWait& on_wait,
                                          Migrations migrations = migration_files());

}  // namespace tilesweep::db
