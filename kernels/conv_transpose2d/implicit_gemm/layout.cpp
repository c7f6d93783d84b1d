#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/layout.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace tilesweep::conv {

bool choose_blocks(const Axis& w, GemmConfig& config) {
  const int columns = config.phases_h * config.phases_w * config.channels;
  // A wgmma takes about as long for fewer columns than this.
  const int narrowest = config.instruction == by_wgmma ? 32 : 8;
  int least_cost = std::numeric_limits<int>::max();
  for (int block = 128; block >= 8; block /= 2) {
    const auto blocks = static_cast<int>(ceil_div(columns, block));
    if (std::int64_t{blocks} * config.shifts > max_pairs) break;
    std::uint64_t live = 0;
    for (int shift = 0; shift < config.shifts; ++shift) {
      for (int phase = 0; phase < config.phases_h * config.phases_w; ++phase) {
        if (w.tap_at(phase % config.phases_w, config.first_shift + shift) < 0) continue;
        for (int own = phase * config.channels / block; own * block < (phase + 1) * config.channels; ++own)
          live |= std::uint64_t{1} << (shift * blocks + own);
      }
    }
    const int cost =
        std::popcount(live) * (std::max(block, narrowest) + 1) + block / 16 * (blocks * block > columns);
    if (cost >= least_cost) continue;
    least_cost = cost;
    config.block = block;
    config.blocks = blocks;
    config.live_low = static_cast<int>(live);
    config.live_high = static_cast<int>(live >> 32);
  }
  return config.blocks > 0;
}

std::uint64_t live_pairs(const GemmConfig& config) {
  return std::uint64_t{static_cast<std::uint32_t>(config.live_high)} << 32 |
         static_cast<std::uint32_t>(config.live_low);
}

int tile_cells(const GemmConfig& config) { return config.units / 2 * config.row_tiles; }

/// Each pitch spreads the lines that 32 units read together over all banks.
void lay_out_stage(GemmConfig& config, int depth_bytes, int gaps) {
  const int size = device::size_of(config.dtype);
  const int pixels = tile_cells(config) + config.shifts - 1 + gaps;
  config.depth_bytes = depth_bytes;
  config.weight_bytes = std::popcount(live_pairs(config)) * config.parts * config.block * depth_bytes;
  // In NCHW a patch starts at a multiple of 8 pixels, and ldmatrix reads 8 zeros.
  config.zero_slots = config.channels_last ? 1 : 8;
  config.slots =
      config.zero_slots + (config.channels_last ? pixels : static_cast<int>(round_up(pixels + 7, 8)));
  config.patch_pitch = config.channels_last ? depth_bytes + 16 : (config.slots | 8) * size;
  const int lines = config.channels_last ? config.slots : depth_bytes / size;
  config.stage_bytes = static_cast<int>(round_up(config.weight_bytes + lines * config.patch_pitch, 128));
}

std::int64_t skew_patch(const Request& request, GemmConfig& config) {
  const Conv& p = request.problem;
  const std::int64_t area = p.in.h * p.in.w;
  const bool narrow = config.input_vector <= (config.aligned_cells ? 1 : 2);
  // With whole vectors of channels, the skew depends on the channel alone.
  const bool possible =
      !config.channels_last && config.instruction != by_fma && vector_width(request, {p.group_c()}) == 8;
  if (!narrow || !possible || area < 24) return area;
  const std::int64_t image_slots = round_up(area + 7, 8);
  const std::int64_t crossings = ceil_div(tile_cells(config) + config.shifts, area);
  config.skewed = 1;
  config.aligned_cells = 0;
  config.input_vector = 8;
  lay_out_stage(config, config.depth_bytes, static_cast<int>(7 + crossings * (image_slots - area)));
  return image_slots;
}

int lay_out_output(const Request& request, const Shape& s, const Tiling& tiling, GemmConfig& config) {
  const int size = device::size_of(config.dtype);
  const int pixel = config.channels_last ? config.channels : 1;
  const int run = config.phases_w * pixel;
  // Where a tile has whole pixels, a vector may span cells, unless they are padded apart.
  const bool whole_pixels = !config.channels_last || (config.channels == s.out_c && tiling.groups.value == 1);
  config.output_vector =
      whole_pixels
          ? vector_width(request, {std::int64_t{s.w.out} * pixel, std::int64_t{tiling.width.value} * run})
          : vector_width(request, {config.channels, s.group_out_c.value});
  config.cell_pitch = run * size + (run * size % 32 == 0 ? (config.channels_last ? 8 * size : 16) : 0);
  config.line_pitch = tile_cells(config) * config.cell_pitch + 16;
  return tile_cells(config) * 16 + config.phases_h * config.channels / pixel * config.line_pitch;
}

void overlap_steps(GemmConfig& config) {
  if (config.instruction != by_wgmma || config.long_sums || config.depth_bytes < 4 * depth_unit) return;
  for (int shift = 0; shift < config.shifts; ++shift) {
    if (std::countr_one(live_pairs(config) >> shift * config.blocks) < config.blocks) continue;
    config.overlapped = 1;
    config.lead_shift = shift;
  }
}

}  // namespace tilesweep::conv
