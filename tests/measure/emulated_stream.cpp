#include "support/emulated_kernel.hpp"
// The kernel comes second, so that it registers itself.

#include "tilesweep/kernels/harness/stream.cuh"
