#include "tilesweep/tuner/intents/resize.hpp"

#include <algorithm>
#include <bit>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"

namespace tilesweep {
namespace {

std::int64_t pow2(std::int64_t x) {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(x, 1)));
}

/// Gives each multiprocessor some of the written rows before a cube takes more planes, or a plane more rows.
Blueprint resolve(Intent intent, const Problem& problem, const Hardware& hardware, std::int64_t written_rows,
                  std::int64_t wanted_rows, std::int64_t column_taps) {
  const auto p = problem.as<ResizeProblem>();
  const bool one_tap = tap_count(p.mode) == 1;
  const std::int64_t budget =
      std::clamp<std::int64_t>(p.images() * written_rows / hardware.multiprocessors, 1, 256);
  const std::int64_t wanted = hardware.is_cpu()           ? hardware.max_units
                              : intent == Intent::latency ? 4
                              : one_tap                   ? 16
                                                          : 8;
  ResizeBlueprint blueprint;
  blueprint.planes = pow2(std::min({wanted, hardware.max_units / hardware.plane_size, budget}));
  blueprint.rows = pow2(std::min(one_tap ? 1 : wanted_rows, budget / blueprint.planes));
  blueprint.cols = hardware.is_cpu() ? 2 : 1;
  if (intent == Intent::latency && !one_tap && !hardware.is_cpu()) blueprint.residence = Residence::smem;

  // A unit holds a weight and two loads for each column tap of each of its values, or of each word where
  // they are channels of one pixel. Much more than this spills.
  const auto registers = [&] {
    const std::int64_t values = blueprint.vector_bytes / element_bytes(p.dtype);
    const bool one_pixel = p.interleaved_channels() % values == 0;
    return column_taps * (one_pixel ? 1 + ceil_div(blueprint.vector_bytes, 2) : 3 * values);
  };
  while (!hardware.is_cpu() && blueprint.vector_bytes > element_bytes(p.dtype) && registers() > 150)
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
  return resolve(intent, problem, hardware, p.out.h, p.out.h / p.in.h, tap_count(p.mode));
}

Blueprint resize_backward_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  // Neighbouring walks read the same gradient rows for taps - 1 of their written rows.
  const auto p = problem.as<ResizeProblem>();
  return resolve(intent, problem, hardware, p.in.h, (intent == Intent::latency ? 2 : 4) * tap_count(p.mode),
                 ceil_div(tap_count(p.mode) * p.out.w, p.in.w));
}

}  // namespace tilesweep
