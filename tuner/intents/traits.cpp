// Rough accounts of a launch. They need only rise and fall with its time: the fit finds their worth.
#include "tilesweep/tuner/intents/traits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/layout.hpp"
#include "tilesweep/kernels/resize/geometry.hpp"

namespace tilesweep {
namespace {

/// How the cubes of a launch share a multiprocessor with 2,048 units and 65,536 registers.
struct Occupancy {
  double cubes;
  double resident;
  double waves;

  Occupancy(const LaunchShape& shape, const Hardware& hardware, double registers)
      : cubes(static_cast<double>(shape.cubes_x) * shape.cubes_y),
        resident(std::floor(std::clamp(std::min({2048.0 / shape.units, 65536 / registers / shape.units,
                                                 hardware.shared_bytes / (shape.shared_bytes + 1024.0)}),
                                       1.0, 32.0))),
        waves(cubes / resident / hardware.multiprocessors) {}
};

template <class... Numbers>
LaunchTraits traits_of(Numbers... numbers) {
  return {static_cast<float>(numbers)...};
}

}  // namespace

LaunchTraits resize_traits(const Problem& problem, const Blueprint& blueprint, const Hardware& hardware,
                           const Recipe& /*recipe*/) {
  using namespace resize;
  const bool backward = &problem.type() == &ResizeBackwardProblem::type();
  const Job job(problem.as<ResizeProblem>(), backward ? Direction::backward : Direction::forward);
  const auto [config, p, shape] =
      std::get<Geometry>(lay_out(job, blueprint.as<ResizeBlueprint>(), hardware, Alignment::vector));
  const double registers = 24 + 1.2 * unit_registers(config);
  const Occupancy occupancy(shape, hardware, registers);
  const double units = occupancy.cubes * shape.units;

  const double blocks = config.runs * config.run_blocks;
  const double values = unit_values(config);
  const double source_rows =
      walks(config) ? std::min<double>(job.rows.window(p.rows), p.source_rows) : 1.0 * p.rows * p.row_taps;
  const double loads = source_rows * blocks * config.loads;
  const double written = 1.0 * p.images * p.written_rows * p.written_row / units;
  const double stores = (config.pool_lanes > 0 ? written : p.rows * values) / config.store_width;
  const double weights =
      config.copies || config.pool_lanes > 0 ? 0 : blocks * config.pixels * config.pixel_weights;
  const double unpacked = blocks * config.window * config.lanes;
  const double filtered = walks(config) ? source_rows : p.rows;
  const double horizontal = config.pool_lanes > 0
                                ? written * (p.column_taps + 2) * (1 + 2.5 / config.pool_lanes)
                                : filtered * weights * config.lanes;
  const double vertical =
      !walks(config) ? source_rows * unpacked : (backward ? source_rows : p.rows) * values * config.row_taps;
  const double instructions =
      100 + 15 * blocks + weights + 8 * source_rows + loads + (config.exchange ? 6 : 3) * stores +
      horizontal + (config.copies ? 0 : vertical + (job.element_size == 2 ? source_rows * unpacked : 0));
  const Work work = problem.work();
  const auto bytes = static_cast<double>(work.bytes());
  const double load_bytes = 1.0 * config.load_width * job.element_size;
  const double in_flight =
      blocks * config.loads * load_bytes * config.ahead * (walks(config) ? 1 : config.row_taps);
  const double resident_units =
      std::min(occupancy.resident, occupancy.cubes / hardware.multiprocessors) * shape.units;
  // In cycles: one unit's chain of rows, and all the instructions at four planes a cycle.
  const double chain = std::ceil(occupancy.waves) * (800 + 4 * instructions + 300 * filtered / config.ahead);
  const double issue =
      std::ceil(occupancy.cubes / hardware.multiprocessors) * shape.units * instructions / 128;
  const double memory = bytes / hardware.multiprocessors / 16;
  return traits_of(registers, resident_units, occupancy.waves, occupancy.waves / std::ceil(occupancy.waves),
                   p.rows, source_rows, values, values * job.element_size, load_bytes,
                   config.store_width * job.element_size, written / (p.rows * values), p.depth, p.span.value,
                   p.tiles.value, p.row_blocks.value, instructions, instructions * units / bytes,
                   (loads + stores) * units / bytes, loads * load_bytes * units / work.read_bytes,
                   in_flight * resident_units, chain / (memory + 2000), issue / (memory + 2000),
                   std::hypot(chain, issue, memory) / (memory + 2000), p.prefetch / source_rows);
}

LaunchTraits conv_transpose2d_traits(const Problem& problem, const Blueprint& blueprint,
                                     const Hardware& hardware, const Recipe& recipe) {
  const auto typed = blueprint.as<ConvBlueprint>();
  if (typed.algorithm != ConvAlgorithm::implicit_gemm) return {};
  const auto p = problem.as<ConvTranspose2dProblem>();
  const KernelSpec kernel = recipe.kernels().back();
  conv::GemmConfig config{};
  std::memcpy(&config, kernel.config.data(), sizeof config);
  const double sums = config.row_tiles * config.blocks * config.block / 2.0 * (config.long_sums ? 2 : 1);
  const Occupancy occupancy(recipe.shape(), hardware, sums + 56 + 8 * config.row_tiles);

  const double depth = 1.0 * config.depth_bytes / element_bytes(p.dtype);
  const double row_shifts = std::ceil(1.0 * p.kernel.h / p.stride.h);
  const double steps = std::ceil(p.group_c() / depth) * row_shifts;
  const double cells = conv::tile_cells(config);
  const double step_products = cells * std::popcount(conv::live_pairs(config)) * config.block * depth;
  const double useful = problem.work().compute_ops / 2.0;
  const double bytes = static_cast<double>(problem.work().bytes());
  const double most_cubes = std::ceil(occupancy.cubes / hardware.multiprocessors);
  return traits_of(sums, occupancy.resident, occupancy.resident * config.units, occupancy.waves,
                   occupancy.waves / std::ceil(occupancy.waves), steps,
                   std::min<double>(typed.stages.count, steps + 1) / steps, cells,
                   config.phases_h * config.phases_w * config.channels, step_products / config.units,
                   occupancy.cubes * steps * step_products / useful,
                   most_cubes * hardware.multiprocessors * steps * step_products / useful,
                   occupancy.cubes * steps * config.stage_bytes / bytes,
                   most_cubes * steps * config.stage_bytes / (bytes / hardware.multiprocessors + 30000),
                   std::ceil(occupancy.waves) * (steps + 4), 1.0 * p.group_out_c() / config.channels);
}

}  // namespace tilesweep
