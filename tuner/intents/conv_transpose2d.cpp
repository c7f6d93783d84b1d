#include "tilesweep/tuner/intents/conv_transpose2d.hpp"

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/conv_transpose2d/algorithms.hpp"

namespace tilesweep {
namespace {

using conv::TileShape;

/// From the largest to the smallest.
std::vector<TileShape> tile_shapes(const conv::Conv& p, ConvInstruction instruction) {
  if (conv::is_thin(p)) return {{128, 2, 32}, {128, 1, 32}};
  if (instruction == ConvInstruction::fma) return {{128, 4, 64}, {128, 2, 64}, {128, 1, 32}};
  return {{256, 1, 128}, {128, 1, 128}, {128, 1, 64}, {128, 1, 32}};
}

}  // namespace

Blueprint conv_transpose2d_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  const auto p = problem.as<conv::Conv>();
  ConvBlueprint chosen;
  // With fewer input channels, most of a matrix instruction's depth would be zeros.
  if (hardware.is_cpu() || p.group_c() < 8) return Record::of(chosen);

  ConvInstruction instruction = conv::best_instruction(hardware);
  if (conv::is_thin(p)) instruction = std::min(instruction, ConvInstruction::mma);
  // The largest tile that still gives most multiprocessors one, or for latency two.
  const std::int64_t wanted = hardware.multiprocessors * (intent == Intent::latency ? 6 : 3) / 4;
  for (const TileShape& shape : tile_shapes(p, instruction)) {
    const ConvBlueprint tiled = conv::tile_blueprint(p, hardware, instruction, ConvPhases::automatic, shape);
    if (conv::resolve({p, tiled, hardware, {}}).index() != 0) continue;
    chosen = tiled;
    const std::int64_t row_tiles = ceil_div(p.n * p.in.h * p.in.w, shape.units / 2 * shape.rows);
    const std::int64_t column_tiles =
        ceil_div(p.out_c, tiled.channel_block.count) * (conv::is_thin(p) ? 1 : p.stride.h);
    if (row_tiles >= ceil_div(wanted, column_tiles)) break;
  }
  return Record::of(chosen);
}

}  // namespace tilesweep
