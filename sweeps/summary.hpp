#pragma once

#include <iosfwd>

#include "tilesweep/db/reader.hpp"
#include "tilesweep/sweeps/model_run.hpp"

namespace tilesweep::sweeps {

/// The winners, their speed-up over each pick, the failures, and the rate over `elapsed`.
void print_summary(std::ostream& out, const db::Reader& reader, const ModelRun& run, bool complete,
                   Seconds elapsed);

}  // namespace tilesweep::sweeps
