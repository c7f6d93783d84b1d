#pragma once

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {

/// For resize and resize_backward alike.
LaunchTraits resize_traits(const Problem& problem, const Blueprint& blueprint, const Hardware& hardware,
                           const Recipe& recipe);
LaunchTraits conv_transpose2d_traits(const Problem& problem, const Blueprint& blueprint,
                                     const Hardware& hardware, const Recipe& recipe);

}  // namespace tilesweep
