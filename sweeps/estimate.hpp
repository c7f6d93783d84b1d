#pragma once

#include <iosfwd>

#include "tilesweep/sweeps/sweep.hpp"

namespace tilesweep::sweeps {

/// About how long one sample of a typical blueprint takes.
Seconds sample_time(const Problem& problem, const Hardware& hardware, const Ceilings& ceilings);

/// What --dry-run says of one device model: the counts, and about how long `devices` of it would take.
void print_estimate(std::ostream& out, const SweepPlan& plan, const SweepOptions& options,
                    const Hardware& hardware, const Ceilings& ceilings, std::int64_t devices);

}  // namespace tilesweep::sweeps
