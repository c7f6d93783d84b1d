#pragma once

#include "tilesweep/cost_model/conv_transpose2d.hpp"
#include "tilesweep/kernels/conv_transpose2d/blueprint.hpp"
#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

const Operation& conv_transpose2d_operation();

}  // namespace tilesweep
