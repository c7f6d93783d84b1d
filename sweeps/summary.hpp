#pragma once

#include <iosfwd>

#include "tilesweep/db/reader.hpp"
#include "tilesweep/sweeps/model_run.hpp"

namespace tilesweep::sweeps {

/// The winners, their speed-up over each pick, the failures, and the rate over `elapsed`.
void print_summary(std::ostream& out, const ModelRun& run, std::span<const db::Winner> winners,
                   const std::map<Status, std::int64_t>& statuses, bool complete, Seconds elapsed);

}  // namespace tilesweep::sweeps
