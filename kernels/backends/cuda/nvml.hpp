#pragma once

#include <string>

#include "tilesweep/cost_model/measurement.hpp"

namespace tilesweep {

/// Reads, and never changes, a card on which this process has a context. Without NVML all is empty.
Sensors read_nvml_sensors(const std::string& uuid);

}  // namespace tilesweep
