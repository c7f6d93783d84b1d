#pragma once

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

const Operation& resize_operation();
const Operation& resize_backward_operation();

}  // namespace tilesweep
