#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/layout.hpp"
#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"

namespace tilesweep::conv {
namespace {

constexpr std::int64_t max_unit_sums = 192;
constexpr std::int64_t registers_per_multiprocessor = 65536;
constexpr std::int64_t max_index = 1 << 30;
/// A longer sum is kept by steps. Tensor cores cut off about 2^-27 of the sum with each product, and an f32
/// result has no rounding of its own to hide that in.
constexpr std::int64_t longest_plain_sum = 2048;
constexpr std::int64_t longest_split_sum = 128;

ConvPhases phases_of(const Conv& p, ConvPhases given) {
  if (given != ConvPhases::automatic) return given;
  return is_thin(p) ? ConvPhases::all : ConvPhases::columns;
}

PackParams pack_params(const GemmParams& gemm, const GemmConfig& config, std::int64_t count) {
  return {.shape = gemm.shape,
          .tiling = gemm.tiling,
          .count = static_cast<int>(count),
          .block = Divisor::of(config.block),
          .pairs = Divisor::of(std::popcount(live_pairs(config))),
          .depth_units = Divisor::of(config.depth_bytes / depth_unit),
          .channels = Divisor::of(config.channels),
          .phases_w = Divisor::of(config.phases_w),
          .blocks = Divisor::of(config.blocks),
          .phases_h = config.phases_h,
          .first_shift = config.first_shift,
          .live = live_pairs(config)};
}

/// Everything but what depends on the depth of a step.
OrRefusal<GemmConfig> shape_tile(const Request& request, const Conv& p, const Shape& s) {
  const ConvBlueprint& b = request.blueprint;
  const ConvInstruction best = best_instruction(request.hardware);
  const ConvInstruction instruction = b.instruction == ConvInstruction::automatic ? best : b.instruction;
  if (instruction > best) {
    return Refusal{
        fmt::format("{} has no instruction={}", request.hardware.architecture, choice_name(instruction))};
  }
  const ConvPhases phases = phases_of(p, b.phases);
  if (phases == ConvPhases::none) return Refusal{"implicit_gemm needs phases=auto, columns or all"};
  const std::int64_t units = cube_units(request);
  const int together = instruction == ConvInstruction::wgmma ? 128 : 32;
  if (units % together != 0)
    return Refusal{fmt::format("needs a multiple of {} units in a cube, not {}", together, units)};

  const std::int64_t phases_h = phases == ConvPhases::all ? p.stride.h : 1;
  // AMD's compiler spills the sums of a wider tile.
  const std::int64_t columns =
      value_or(b.tile_columns, request.hardware.platform == Platform::amd ? 64 : 128);
  const std::int64_t channels =
      value_or(b.channel_block, channels_for_columns(request.problem, phases, columns));
  if (phases_h * p.stride.w * channels > 2 * max_unit_sums) {
    return over_limit(phases_h * p.stride.w * channels, "columns in a tile", 2 * max_unit_sums);
  }
  const bool split = p.dtype == Dtype::f32 && instruction != ConvInstruction::fma;
  const ShiftRange shifts = shift_range(s.w);
  GemmConfig config{.dtype = s.dtype,
                    .channels_last = s.channels_last,
                    .instruction = static_cast<int>(instruction) - static_cast<int>(ConvInstruction::fma),
                    .units = static_cast<int>(units),
                    .row_tiles = static_cast<int>(b.rows),
                    .phases_h = static_cast<int>(phases_h),
                    .phases_w = s.w.stride.value,
                    .channels = static_cast<int>(channels),
                    .first_shift = shifts.first,
                    .shifts = shifts.count(),
                    .parts = split ? 2 : 1,
                    .long_sums = sum_length(s) > (split ? longest_split_sum : longest_plain_sum)};
  if (!choose_blocks(s.w, config))
    return over_limit(config.shifts * ceil_div(phases_h * p.stride.w * channels, 128),
                      "pairs of a shift and a block", max_pairs);
  return config;
}

}  // namespace

ConvInstruction best_instruction(const Hardware& hardware) {
  if (hardware.platform != Platform::nvidia) return ConvInstruction::fma;
  const int version = std::stoi(hardware.architecture.substr(std::string_view("sm_").size()));
  return version == 90 ? ConvInstruction::wgmma : version >= 80 ? ConvInstruction::mma : ConvInstruction::fma;
}

std::int64_t channels_for_columns(const Conv& problem, ConvPhases phases, std::int64_t columns) {
  const Conv p = with_single_cells(problem);
  const std::int64_t fit = columns / p.stride.w / (phases_of(p, phases) == ConvPhases::all ? p.stride.h : 1);
  // One tile that is a little too wide does less work than two.
  if (p.group_out_c() <= fit || (columns <= 128 && p.group_out_c() < fit + fit / 2)) return p.group_out_c();
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(fit, 1)));
}

Resolved resolve_implicit_gemm(const Request& request) {
  const Hardware& hardware = request.hardware;
  const ConvBlueprint& b = request.blueprint;
  const Conv p = with_single_cells(request.problem);
  const Shape s = shape_of(p);
  const auto shaped = shape_tile(request, p, s);
  if (const auto* refusal = std::get_if<Refusal>(&shaped)) return *refusal;
  auto config = std::get<GemmConfig>(shaped);

  const std::int64_t sums = b.rows * config.blocks * config.block / 2 * (config.long_sums ? 2 : 1);
  const std::int64_t registers = sums + 56 + 8 * b.rows;
  if (sums > max_unit_sums) return over_limit(sums, "sums in each unit", max_unit_sums);
  if (registers * config.units > registers_per_multiprocessor)
    return over_limit(registers * config.units, "registers", registers_per_multiprocessor);

  const int size = element_bytes(p.dtype);
  const std::int64_t depth_bytes = value_or(b.depth, 128 / size) * size;
  if (depth_bytes < 32 || !std::has_single_bit<std::uint64_t>(depth_bytes)) {
    return Refusal{fmt::format("depth={} must be a power of two from {}", b.depth.count, 32 / size)};
  }
  lay_out_stage(config, static_cast<int>(depth_bytes), 0);
  while (b.depth.count == 0 && config.depth_bytes > 32 &&
         (config.depth_bytes >= 2 * p.group_c() * size || 6 * config.stage_bytes > hardware.shared_bytes)) {
    lay_out_stage(config, config.depth_bytes / 2, 0);
  }

  const ShiftRange rows = shift_range(s.h);
  const std::int64_t height = std::max(p.in.h, ceil_div(s.h.out, p.stride.h));
  const std::int64_t width = std::max(p.in.w, ceil_div(s.w.out, p.stride.w));
  const std::int64_t reach = std::max(std::abs(rows.first), std::abs(rows.last)) * width;
  if (p.n > max_index / (height * width) || reach > max_index / 2) {
    return Refusal{
        fmt::format("serves at most {} cells, and taps that reach across half as many", max_index)};
  }
  const bool merged = config.phases_h > 1;
  const std::int64_t row_shifts = merged ? rows.count() : ceil_div(p.kernel.h, s.h.tap_step.value);
  const std::int64_t chunks = ceil_div(p.group_c() * size, config.depth_bytes);
  const Tiling tiling{Divisor::of(height),
                      Divisor::of(width),
                      Divisor::of(merged ? 1 : p.stride.h),
                      Divisor::of(ceil_div(p.group_out_c(), config.channels)),
                      Divisor::of(p.groups),
                      Divisor::of(chunks),
                      Divisor::of(row_shifts),
                      {rows.last, 1, merged ? rows.count() : 0}};
  const std::int64_t column_tiles = p.groups * tiling.channel_tiles.value * tiling.row_classes.value;
  const std::int64_t steps = row_shifts * chunks;
  if (column_tiles > max_index * depth_unit / config.weight_bytes / steps) {
    return Refusal{fmt::format("needs more than {} bytes of packed weights", max_index * depth_unit)};
  }
  const std::int64_t packed_bytes = column_tiles * steps * config.weight_bytes;

  const bool flat = height == p.in.h && rows.first == 0 && rows.last == 0;
  config.aligned_cells = !s.channels_last && size == 2 && width == p.in.w && (width % 8 == 0 || flat);
  config.input_vector = vector_width(request, {s.channels_last ? p.group_c() : p.in.h * p.in.w});
  const std::int64_t image_slots = skew_patch(request, config);
  const std::int64_t staged_bytes = lay_out_output(request, s, tiling, config);
  const std::int64_t usual_stages = header_bytes + 3 * config.stage_bytes <= hardware.shared_bytes ? 3 : 2;
  const std::int64_t stages = std::min(value_or(b.stages, usual_stages), steps + 1);
  const bool every_phase_has_taps =
      merged || std::min<std::int64_t>(p.kernel.h, s.h.tap_step.value) == p.stride.h;
  if (stages >= 4 && every_phase_has_taps) overlap_steps(config);
  const std::int64_t shared =
      header_bytes + std::max(std::min(stages, steps) * config.stage_bytes, staged_bytes);

  const std::int64_t cells = p.n * height * width;
  const GemmParams gemm{{},
                        s,
                        tiling,
                        static_cast<int>(cells),
                        static_cast<int>(p.n * image_slots),
                        static_cast<int>(p.in.h * p.in.w),
                        Divisor::of(image_slots),
                        static_cast<int>(stages)};
  const std::int64_t pack_count = packed_bytes / depth_unit / config.parts;
  const std::int64_t pack_units = std::min<std::int64_t>(256, hardware.max_units);
  const auto min_cubes =
      static_cast<int>(std::min<std::int64_t>(registers_per_multiprocessor / (registers * config.units), 8));
  return make_sequence(
      request,
      {{{"kernels/conv_transpose2d/implicit_gemm/pack.cuh", "conv_pack",
         config_words(PackConfig{s.dtype, s.channels_last, config.parts})},
        fit_launch(hardware, ceil_div(pack_count, pack_units), pack_units, 0),
        pack_params(gemm, config, pack_count)},
       {{"kernels/conv_transpose2d/implicit_gemm/kernel.cuh", "conv_implicit_gemm", config_words(config),
         config.units, hardware.platform == Platform::nvidia ? min_cubes : 0},
        fit_launch(hardware, ceil_div(cells, tile_cells(config)) * column_tiles, config.units, shared),
        gemm}},
      stages, packed_bytes);
}

}  // namespace tilesweep::conv
