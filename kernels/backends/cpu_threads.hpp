#pragma once

#include <cstdint>

#include "tilesweep/kernels/kernel.hpp"

namespace tilesweep {

/// Runs the cubes in `threads` equal shares, and returns when all are done. The caller takes the first, and
/// then any whose thread has not started. An OpenMP region waits for each of its threads instead, which on a
/// busy machine turns microseconds into whole time slices. Each calling thread has helpers of its own.
void run_on_threads(HostKernel kernel, const void* params, std::int64_t cubes, std::int64_t threads);

}  // namespace tilesweep
