#pragma once

#include "tilesweep/kernels/conv_transpose2d/operation.hpp"

namespace tilesweep::conv {

using Conv = ConvTranspose2dProblem;
using Resolved = OrRefusal<std::unique_ptr<Recipe>>;

struct Request {
  const Conv& problem;
  const ConvBlueprint& blueprint;
  const Hardware& hardware;
  const Conditions& conditions;
};

Resolved resolve(const Request& request);
Resolved resolve_direct(const Request& request);
Resolved resolve_on_cpu(const Request& request);
Resolved resolve_gemm_col2im(const Request& request);
Resolved resolve_implicit_gemm(const Request& request);

/// Each group has one input and one output channel.
inline bool is_depthwise(const Conv& p) { return p.groups > 1 && p.c == p.groups && p.out_c == p.groups; }

/// All phases of a group's output channels make only a narrow tile.
inline bool is_thin(const Conv& p) {
  return p.dilation.h == 1 && p.stride.h * p.stride.w <= 32 / p.group_out_c();
}

/// The newest that the hardware has.
ConvInstruction best_instruction(const Hardware& hardware);

/// Of an implicit GEMM's tile: the units, their tiles of 16 cells, and about how many columns.
struct TileShape {
  std::int64_t units, rows, columns;
};
ConvBlueprint tile_blueprint(const Hardware& hardware, ConvInstruction instruction, ConvPhases phases,
                             TileShape shape);

/// The output channels of an implicit GEMM tile that has about `columns` columns.
std::int64_t channels_for_columns(const Conv& problem, ConvPhases phases, std::int64_t columns);

/// Only blueprints that resolve, and no two that launch the same.
std::vector<ConvBlueprint> space(const Conv& problem, const Hardware& hardware);

}  // namespace tilesweep::conv
