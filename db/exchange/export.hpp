#pragma once

#include <iosfwd>

#include "tilesweep/db/reader.hpp"

namespace tilesweep::db {

/// Every row of the `results` view for these runs.
void export_csv(const Reader& reader, const std::vector<Run>& runs, std::ostream& out);

/// T4 1.0.0. A configuration holds the problem's keys and the blueprint's.
void export_t4(const Reader& reader, const Run& run, std::ostream& out);

/// Google Benchmark's JSON: a repetition for each sample of each `ok` result.
void export_benchmark(const Reader& reader, const Run& run, std::ostream& out);

}  // namespace tilesweep::db
