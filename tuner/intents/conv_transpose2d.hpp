#pragma once

#include "tilesweep/kernels/conv_transpose2d/operation.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {

/// Never gemm_col2im, since the vendor's BLAS may be missing.
Blueprint conv_transpose2d_intent(Intent intent, const Problem& problem, const Hardware& hardware);

}  // namespace tilesweep
