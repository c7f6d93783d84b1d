#include "tilesweep/tuner/intents/resize.hpp"

#include <algorithm>
#include <bit>

#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"

namespace tilesweep {
namespace {

std::int64_t pow2(std::int64_t x) {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(x, 1)));
}

/// Gives each multiprocessor some of the written rows before a cube takes more planes, or a plane more rows.
Blueprint resolve(Intent intent, const Problem& problem, const Hardware& hardware, std::int64_t written_rows,
                  std::int64_t wanted_rows) {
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

constexpr std::array<std::string_view, 13> derived_names{
    "taps",          "ratio_h",           "ratio_w",         "simple_ratio_w", "elements",
    "rows",          "pixel_bytes",       "pixel_alignment", "in_row_bytes",   "in_row_alignment",
    "out_row_bytes", "out_row_alignment", "element_bytes"};

void derive(const Problem& problem, float* values) {
  const auto p = problem.as<ResizeProblem>();
  const auto real = [](auto value) { return static_cast<float>(value); };
  const auto alignment = [&](std::int64_t bytes) { return real(std::min<std::int64_t>(bytes & -bytes, 16)); };
  const std::int64_t pixel = p.interleaved_channels() * element_bytes(p.dtype);
  const bool aligned = p.align_corners && tap_count(p.mode) > 1;
  const bool simple = !aligned && 8 * p.in.w % p.out.w == 0;
  const std::array<float, derived_names.size()> features{
      real(tap_count(p.mode)),
      real(p.out.h) / real(p.in.h),
      real(p.out.w) / real(p.in.w),
      real(simple),
      real(p.n * p.c) * real(p.in.h * p.in.w + p.out.h * p.out.w),
      real(p.images() * std::min(p.in.h, p.out.h)),
      real(pixel),
      alignment(pixel),
      real(pixel * p.in.w),
      alignment(pixel * p.in.w),
      real(pixel * p.out.w),
      alignment(pixel * p.out.w),
      real(element_bytes(p.dtype))};
  std::copy(features.begin(), features.end(), values);
}

}  // namespace

const DerivedFeatures resize_features{derived_names, derive};

Blueprint resize_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  const auto p = problem.as<ResizeProblem>();
  return resolve(intent, problem, hardware, p.out.h, p.out.h / p.in.h);
}

Blueprint resize_backward_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  // Neighbouring walks read the same gradient rows for taps - 1 of their written rows.
  const auto p = problem.as<ResizeProblem>();
  return resolve(intent, problem, hardware, p.in.h, (intent == Intent::latency ? 2 : 4) * tap_count(p.mode));
}

}  // namespace tilesweep
