#pragma once

#include "tilesweep/kernels/resize/operation.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {

Blueprint resize_intent(Intent intent, const Problem& problem, const Hardware& hardware);
Blueprint resize_backward_intent(Intent intent, const Problem& problem, const Hardware& hardware);

}  // namespace tilesweep
