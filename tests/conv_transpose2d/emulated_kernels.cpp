#include "support/emulated_kernel.hpp"
// The kernels come second, so that they register themselves.

#include "tilesweep/kernels/conv_transpose2d/col2im.cuh"
#include "tilesweep/kernels/conv_transpose2d/direct.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/kernel.cuh"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/pack.cuh"
#include "tilesweep/kernels/conv_transpose2d/point.cuh"
