#include "tilesweep/tuner/intents/resize.hpp"

#include <algorithm>
#include <bit>

#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/kernels/resize/unit_shape.hpp"

namespace tilesweep {
namespace {

std::int64_t pow2(std::int64_t x) {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(x, 1)));
}

/// Gives each multiprocessor some of the written rows before a cube takes more planes, or a plane more rows.
Blueprint resolve(Intent intent, const Problem& problem, const Hardware& hardware,
                  resize::Direction direction, std::int64_t wanted_rows) {
  const auto p = problem.as<ResizeProblem>();
  const resize::Job job(p, direction);
  const bool one_tap = tap_count(p.mode) == 1;
  const std::int64_t budget =
      std::clamp<std::int64_t>(p.images() * job.rows.written_extent() / hardware.multiprocessors, 1, 256);
  const std::int64_t wanted = hardware.is_cpu()           ? hardware.max_units
                              : intent == Intent::latency ? 4
                              : one_tap                   ? 16
                                                          : 8;
  ResizeBlueprint blueprint;
  blueprint.planes = pow2(std::min({wanted, hardware.max_units / hardware.plane_size, budget}));
  blueprint.rows = pow2(std::min(one_tap ? 1 : wanted_rows, budget / blueprint.planes));
  blueprint.cols = hardware.is_cpu() ? 2 : 1;
  if (intent == Intent::latency && !one_tap && !hardware.is_cpu()) blueprint.residence = Residence::smem;

  const auto would_spill = [&] {
    const OrRefusal<resize::Config> unit = shape_unit(job, blueprint, Alignment::vector);
    return unit.index() == 0 && resize::unit_registers(std::get<0>(unit)) > resize::ample_unit_registers;
  };
  while (!hardware.is_cpu() && blueprint.vector_bytes > job.element_size && would_spill())
    blueprint.vector_bytes /= 2;

  const auto refused = [&] {
    return std::holds_alternative<Refusal>(
        operation_of(problem).resolve(problem, Record::of(blueprint), hardware, {}));
  };
  if (refused()) blueprint.residence = Residence::in_place;
  // Even in place, a walk keeps its rows' weights in shared memory.
  while (blueprint.rows > 1 && refused()) blueprint.rows /= 2;
  if (refused()) blueprint.schedule = Schedule::loop;
  return Record::of(blueprint);
}

}  // namespace

Blueprint resize_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  const auto p = problem.as<ResizeProblem>();
  return resolve(intent, problem, hardware, resize::Direction::forward, p.out.h / p.in.h);
}

Blueprint resize_backward_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  // Neighbouring walks read the same gradient rows for taps - 1 of their written rows.
  const auto p = problem.as<ResizeProblem>();
  return resolve(intent, problem, hardware, resize::Direction::backward,
                 (intent == Intent::latency ? 2 : 4) * tap_count(p.mode));
}

}  // namespace tilesweep
