#pragma once

#include "tilesweep/db/printer.hpp"
#include "tilesweep/db/reader.hpp"

namespace tilesweep::db {

/// Prints the rows of one statement. Throws InputError for one that is invalid or would write.
void print_query(const Reader& reader, const std::string& sql, Format format, std::ostream& out);

}  // namespace tilesweep::db
