#pragma once

#include "tilesweep/db/reader.hpp"

namespace tilesweep::db {

/// One page that needs no other file. It shows these runs in detail: where there are none, each device
/// model's latest. Its size is bounded: the plots of a large run show an even sample. Throws InputError for a
/// database with no run.
std::string report_html(const Reader& reader, std::vector<Run> runs = {});

}  // namespace tilesweep::db
