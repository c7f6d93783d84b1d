#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"

namespace tilesweep::conv {
namespace {

/// The most sums, and the most inputs and weights, that a unit keeps in registers.
constexpr std::int64_t max_values = 128;

/// A sum of more products than this is split, so that its rounding errors stay in tolerance.
constexpr std::int64_t longest_plain_sum = 256;

Resolved launch_places(const Request& request, KernelSpec kernel, const DirectParams& params) {
  const std::int64_t units = cube_units(request);
  kernel.max_units = static_cast<int>(std::max<std::int64_t>(units, 256));
  return make_sequence(
      request,
      {{kernel, fit_launch(request.hardware, ceil_div(params.places.count, units), units, 0), params}});
}

Resolved resolve_points(const Request& request) {
  const Conv& p = request.problem;
  const DirectParams params{.shape = shape_of(p), .places = places_of(p.n, p.out_c, p.out().h, p.out().w)};
  const PointConfig config{params.shape.dtype, params.shape.channels_last, is_wide(params.places)};
  return launch_places(request, {"kernels/conv_transpose2d/point.cuh", "conv_point", config_words(config)},
                       params);
}

Resolved resolve_runs(const Request& request) {
  const Conv& p = request.problem;
  const Shape shape = shape_of(p);
  const ShiftRange shifts = shift_range(shape.w);
  const bool across_groups = shape.channels_last && is_depthwise(p);
  const std::int64_t channels = across_groups ? p.out_c : p.group_out_c();
  const std::int64_t cells = value_or(
      request.blueprint.cols, std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(8 / p.stride.w, 1, 4)));
  const std::int64_t usual_block =
      std::clamp<std::int64_t>(64 / std::max(p.kernel.w, cells * p.stride.w), 1, 4);
  const std::int64_t block = std::min(value_or(request.blueprint.channel_block, usual_block), channels);
  const std::int64_t window = cells + shifts.count() - 1;
  // Not narrowed for poorly aligned buffers, which must never be refused where aligned ones are not.
  std::int64_t depth =
      shape.channels_last ? std::gcd<std::int64_t>(p.group_c(), 16 / element_bytes(p.dtype)) : 1;
  while (depth > 1 && depth * window > max_values / 2) depth /= 2;

  const std::int64_t values =
      std::max({block * cells * p.stride.w, block * p.kernel.w, window * (across_groups ? block : depth)});
  if (values > max_values) {
    return Refusal{fmt::format(
        "cols={} and channel_block={} need {} sums, inputs or weights in each unit; {} are available", cells,
        block, values, max_values)};
  }
  const std::int64_t group_blocks = ceil_div(channels, block);
  const DirectParams params{.shape = shape,
                            .places = places_of(p.n, group_blocks * (across_groups ? 1 : p.groups),
                                                shape.h.out, ceil_div(shape.w.out, cells * p.stride.w)),
                            .group_blocks = Divisor::of(group_blocks)};
  const int by_channel = vector_width(request, {block, channels});
  const bool weights_by_tap = !shape.channels_last || p.group_out_c() == 1;
  const DirectConfig config{
      .dtype = shape.dtype,
      .channels_last = shape.channels_last,
      .across_groups = across_groups,
      .kernel = shape.w.kernel,
      .stride = shape.w.stride.value,
      .padding = shape.w.padding,
      .dilation = shape.w.dilation,
      .first_shift = shifts.first,
      .shifts = shifts.count(),
      .cells = static_cast<int>(cells),
      .channel_block = static_cast<int>(block),
      .depth = static_cast<int>(depth),
      .input_vector = across_groups         ? by_channel
                      : shape.channels_last ? vector_width(request, {depth})
                                            : vector_width(request, {cells, p.in.w}),
      .weight_vector = weights_by_tap ? vector_width(request, {p.kernel.w}) : by_channel,
      .output_vector =
          shape.channels_last ? by_channel : vector_width(request, {cells * p.stride.w, shape.w.out}),
      .weights_by_tap = weights_by_tap,
      .long_sums = sum_length(shape) > longest_plain_sum,
      .wide = is_wide(params.places)};
  return launch_places(request, {"kernels/conv_transpose2d/direct.cuh", "conv_direct", config_words(config)},
                       params);
}

}  // namespace

Resolved resolve_direct(const Request& request) {
  const ConvBlueprint& blueprint = request.blueprint;
  if (blueprint.phases == ConvPhases::all) return Refusal{"direct needs phases=auto, none or columns"};
  if (blueprint.phases == ConvPhases::none) return resolve_points(request);
  Resolved runs = resolve_runs(request);
  const bool free = blueprint.phases == ConvPhases::automatic && blueprint.cols.count == 0 &&
                    blueprint.channel_block.count == 0;
  return free && std::holds_alternative<Refusal>(runs) ? resolve_points(request) : std::move(runs);
}

}  // namespace tilesweep::conv
