#include "tilesweep/tuner/intents/conv_transpose2d.hpp"

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/conv_transpose2d/algorithms.hpp"

namespace tilesweep {
namespace {

using conv::TileShape;

bool fills_a_tile(const conv::Conv& p) { return p.stride.w * p.group_out_c() >= 128; }

/// From the largest to the smallest. Two cubes of 128 units beat one of 256: one multiplies while the other
/// waits.
std::vector<TileShape> tile_shapes(const conv::Conv& p, ConvInstruction instruction) {
  if (conv::is_thin(p)) return {{128, 2, 32}, {128, 1, 32}};
  if (instruction == ConvInstruction::fma) return {{128, 4, 64}, {128, 2, 64}, {128, 1, 32}};
  std::vector<TileShape> shapes{{128, 1, 128}, {128, 1, 64}, {128, 1, 32}};
  if (p.dtype == Dtype::f32) return shapes;
  shapes.insert(shapes.begin(), {{128, 2, 128}, {256, 1, 128}});
  if (p.stride.w * p.group_out_c() >= 192) shapes.insert(shapes.begin(), {128, 1, 256});
  return shapes;
}

}  // namespace

Blueprint conv_transpose2d_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  const auto p = problem.as<conv::Conv>();
  ConvBlueprint chosen;
  if (hardware.is_cpu()) {
    // A longer tile shares its weights among more cells, but leaves fewer tiles for the threads.
    const std::int64_t outputs = p.n * p.out().h * p.out().w * p.out_c;
    chosen.rows = outputs >= hardware.max_units * (std::int64_t{1} << 16) ? 4 : 1;
  }
  // With fewer input channels, most of a matrix instruction's depth would be zeros.
  if (hardware.is_cpu() || p.group_c() < 8) return Record::of(chosen);

  ConvInstruction instruction = conv::best_instruction(hardware);
  if (conv::is_thin(p)) instruction = std::min(instruction, ConvInstruction::mma);
  const auto resolves = [&](const ConvBlueprint& blueprint) {
    return conv::resolve({p, blueprint, hardware, {}}).index() == 0;
  };
  const std::int64_t wanted_units = hardware.multiprocessors * (intent == Intent::latency ? 384 : 192);
  for (const TileShape& shape : tile_shapes(p, instruction)) {
    ConvBlueprint tiled = conv::tile_blueprint(hardware, instruction, ConvPhases::automatic, shape);
    // A narrow tile's steps are short, and more cubes hide their loads better than more stages do.
    if (!fills_a_tile(p)) tiled.stages = {2};
    if (!resolves(tiled)) continue;
    chosen = tiled;
    const std::int64_t row_tiles = ceil_div(p.n * p.in.h * p.in.w, shape.units / 2 * shape.rows);
    const std::int64_t channels = conv::channels_for_columns(p, tiled.phases, shape.columns);
    const std::int64_t tiles = row_tiles * ceil_div(p.out_c, channels) * (conv::is_thin(p) ? 1 : p.stride.h);
    // A cube that has its multiprocessor to itself can take all of its shared memory, for deeper steps.
    tiled.depth = {128 / element_bytes(p.dtype)};
    if (tiles <= hardware.multiprocessors && tiled.depth.count <= p.group_c() && resolves(tiled))
      chosen = tiled;
    if (tiles * shape.units >= wanted_units) break;
  }
  return Record::of(chosen);
}

}  // namespace tilesweep
