// How a tile lies in registers and in shared memory. Each function fills in its part of a GemmConfig.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/geometry.hpp"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/params.cuh"

namespace tilesweep::conv {

std::uint64_t live_pairs(const GemmConfig& config);
int tile_cells(const GemmConfig& config);

/// Picks the width of block that multiplies the fewest columns. False where none has few enough pairs.
bool choose_blocks(const Axis& w, GemmConfig& config);

/// `gaps` are slots of the patch that hold no pixel.
void lay_out_stage(GemmConfig& config, int depth_bytes, int gaps);

/// Skews the patch where that turns copies of 2 or 4 bytes into 16. Returns the slots that one image takes.
std::int64_t skew_patch(const Request& request, GemmConfig& config);

/// Returns the bytes of shared memory that the staged output takes.
int lay_out_output(const Request& request, const Shape& shape, const Tiling& tiling, GemmConfig& config);

/// Does nothing where the tile's steps cannot overlap.
void overlap_steps(GemmConfig& config);

}  // namespace tilesweep::conv
