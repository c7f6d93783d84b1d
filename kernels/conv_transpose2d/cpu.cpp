#include <algorithm>

#include "tilesweep/kernels/conv_transpose2d/cpu_tile.hpp"
#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"
#include "tilesweep/kernels/cpu_vectors.hpp"

namespace tilesweep::conv {
namespace {

void lay_line(cpu::Params& params, std::int64_t images) {
  const Axis& w = params.shape.w;
  const auto cells = static_cast<int>(ceil_div(w.out, w.stride.value));
  const ShiftRange shifts = shift_range(w);
  params.rows = static_cast<int>(ceil_div(params.shape.h.out, params.shape.h.stride.value));
  params.first_shift = shifts.first;
  params.reach = shifts.count() - 1 <= std::min(cpu::most_reach, 2 * cells) ? shifts.count() - 1 : 0;
  // The zeros before a row can be those after the last one too.
  params.pitch = std::clamp(std::max(w.in - shifts.first, cells + shifts.last), cells, cells + params.reach);
  params.line = images * params.rows * params.pitch;
}

/// The least block, a multiple of `unit`, with which `count` needs no more blocks than with `most`.
int even_block(std::int64_t count, std::int64_t most, std::int64_t unit) {
  return static_cast<int>(ceil_div(count, ceil_div(count, most) * unit) * unit);
}

}  // namespace

Resolved resolve_on_cpu(const Request& request) {
  const Conv p = with_single_cells(request.problem);
  cpu::Params params{.shape = shape_of(p)};
  lay_line(params, p.n);
  const std::int64_t strips = std::min<std::int64_t>(request.blueprint.rows, cpu::most_strips);
  const std::int64_t phases = std::min(p.stride.w, p.out().w);
  params.tile_cells = even_block(params.line, strips * cpu::strip_cells, cpu::strip_cells);
  params.tile_phases = even_block(phases, cpu::most_columns / 8, 1);
  const int most_channels = cpu::most_columns / params.tile_phases / 8 * 8;
  params.tile_channels = even_block(p.group_out_c(), most_channels, 8);
  // Small groups go together, up to a cache line of an NHWC input.
  const std::int64_t fitting = std::min(16 / p.group_c(), most_channels / p.group_out_c());
  params.tile_groups = static_cast<int>(std::max<std::int64_t>(fitting, 1));
  params.group_blocks = static_cast<int>(ceil_div(p.groups, params.tile_groups));
  params.channel_blocks = static_cast<int>(ceil_div(p.group_out_c(), params.tile_channels));
  params.phase_blocks = static_cast<int>(ceil_div(phases, params.tile_phases));
  params.row_phases = static_cast<int>(std::min(p.stride.h, p.out().h));
  params.tiles = ceil_div(params.line, params.tile_cells) * params.group_blocks * params.row_phases *
                 params.phase_blocks * params.channel_blocks;
  const std::int64_t threads = value_or(request.blueprint.planes, request.hardware.max_units);
  params.threads = static_cast<int>(threads);
  const std::int64_t wanted_lanes = value_or(request.blueprint.cols, widest_vector_lanes());
  params.lanes = std::min(widest_vector_lanes(), wanted_lanes >= 16 ? 16 : wanted_lanes >= 8 ? 8 : 4);
  return make_sequence(request,
                       {{{.entry = "conv_cpu", .host = cpu::compute_share},
                         fit_launch(request.hardware, threads, threads, 0),
                         params}},
                       params.tile_cells + params.lanes);
}

}  // namespace tilesweep::conv
