#pragma once

#include "tilesweep/tuner/features.hpp"

namespace tilesweep {

/// For resize and resize_backward alike.
DerivedFeatures resize_features();
DerivedFeatures conv_transpose2d_features();

}  // namespace tilesweep
