#pragma once

#include "tilesweep/kernels/resize/device/launch.cuh"
#include "tilesweep/kernels/resize/job.hpp"

namespace tilesweep::resize {

using device::resize::Config;

/// What one unit does, which is all that the kernel is compiled for. The alignment changes only the width
/// of loads and stores.
OrRefusal<Config> shape_unit(const Job& job, const ResizeBlueprint& blueprint, Alignment alignment);

/// With `window=cube`, the channels of a pixel that one cube takes, at most.
std::int64_t pool_slice(const Job& job, const ResizeBlueprint& blueprint);

bool walks(const Config& config);
/// At a periodic ratio, the source pixels from one block's window to the next.
int block_advance(const Config& config);

/// Values that a unit writes, or puts in the pool, in one row, and the 32-bit words that it loads from one.
int unit_values(const Config& config);
int unit_row_words(const Config& config);
/// Registers that hold a unit's weights, loads and sums, roughly.
int unit_registers(const Config& config);
/// A unit with many more than this spills.
inline constexpr int ample_unit_registers = 170;

}  // namespace tilesweep::resize
