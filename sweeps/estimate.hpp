#pragma once

#include <iosfwd>

#include "tilesweep/sweeps/sweep.hpp"

namespace tilesweep::sweeps {

/// What --dry-run says of one device model: the counts, and about how long `devices` of it would take.
void print_estimate(std::ostream& out, const SweepPlan& plan, const SweepOptions& options,
                    const Hardware& hardware, const Ceilings& ceilings, std::int64_t devices);

}  // namespace tilesweep::sweeps
