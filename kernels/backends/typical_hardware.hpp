#pragma once

#include <string_view>

#include "tilesweep/cost_model/hardware.hpp"

namespace tilesweep {

/// The limits of an architecture's best-known card, for work that is done with no GPU present. Its model is
/// empty. Throws InputError for an architecture that is not listed.
Hardware typical_hardware(std::string_view architecture);

}  // namespace tilesweep
