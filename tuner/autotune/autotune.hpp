#pragma once

#include <memory>

#include "tilesweep/tuner/selector.hpp"

namespace tilesweep {

/// The remembered winner, or else that of timing a short list now, on scratch buffers. Where nothing can be
/// timed, as when the device's memory is full, it is the table's pick. `gate` is as for select().
/// Safe across threads and processes, which take turns to time.
Selection autotune(const Problem& problem, const std::shared_ptr<Device>& device, const Table& table,
                   const Conditions& conditions, const Gate& gate);

}  // namespace tilesweep
