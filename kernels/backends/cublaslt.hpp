#pragma once

#include <memory>

#include "tilesweep/kernels/gemm.hpp"

namespace tilesweep {

/// For the current context. Refuses where cuBLASLt is not installed, or has no algorithm for the shape.
OrRefusal<std::shared_ptr<const Gemm>> load_cublaslt_gemm(const GemmShape& shape);

}  // namespace tilesweep
