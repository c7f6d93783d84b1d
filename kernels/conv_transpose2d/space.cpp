#include <algorithm>
#include <set>

#include "tilesweep/kernels/conv_transpose2d/geometry.hpp"

namespace tilesweep::conv {
namespace {

using Blueprints = std::vector<ConvBlueprint>;

void add_cpu(const Hardware& hardware, Blueprints& all) {
  for (const std::int64_t planes : {hardware.max_units, ceil_div(hardware.max_units, 2), std::int64_t{1}}) {
    for (const std::int64_t rows : {1, 2, 4}) all.push_back({.planes = {planes}, .rows = rows});
  }
}

void add_direct(const Conv& p, const Hardware& hardware, Blueprints& all) {
  all.push_back({});
  // With more channels than this, a matrix product always wins.
  if (p.group_c() * p.group_out_c() > 128) return;
  const bool across_groups = is_depthwise(p) && p.layout == Layout::nhwc;
  const std::int64_t channels = across_groups ? p.out_c : p.group_out_c();
  for (const std::int64_t block : {2, 4, 8}) {
    for (const std::int64_t cols : {1, 2, 4, 8}) {
      const std::int64_t sums = std::min(block, channels) * cols * p.stride.w;
      if (sums < 4 || sums > 64) continue;
      for (const std::int64_t units : {128, 256}) {
        all.push_back({.planes = {units / hardware.plane_size}, .cols = {cols}, .channel_block = {block}});
      }
    }
  }
}

void add_tiles(const Conv& p, const Hardware& hardware, ConvInstruction instruction, ConvPhases phases,
               std::initializer_list<TileShape> shapes, std::initializer_list<std::int64_t> depths_bytes,
               Blueprints& all) {
  const int size = element_bytes(p.dtype);
  for (const TileShape& shape : shapes) {
    for (const std::int64_t depth_bytes : depths_bytes) {
      const std::int64_t depth = depth_bytes / size;
      if (depth_bytes > 32 && depth >= 2 * p.group_c()) continue;
      for (const std::int64_t stages : {2, 3, 4, 5}) {
        all.push_back(tile_blueprint(hardware, instruction, phases, shape));
        all.back().depth = {depth};
        all.back().stages = {stages};
      }
    }
  }
}

void add_implicit_gemm(const Conv& p, const Hardware& hardware, Blueprints& all) {
  using enum ConvInstruction;
  const ConvInstruction best = best_instruction(hardware);
  const std::int64_t columns = p.stride.w * p.group_out_c();
  const bool thin = is_thin(p);
  const auto add = [&](ConvInstruction instruction, std::initializer_list<TileShape> shapes,
                       std::initializer_list<std::int64_t> depths_bytes) {
    add_tiles(p, hardware, instruction, ConvPhases::automatic, shapes, depths_bytes, all);
  };
  if (!thin && p.n * p.out().h * p.out().w * p.out_c < hardware.multiprocessors * 128 * 128) {
    add(best, {{128, 1, 64}, {256, 1, 64}, {128, 1, 32}}, {0, 128});
  }
  if (best == fma)
    return add(fma, {{128, 4, 64}, {256, 4, 64}, {128, 2, 64}, {256, 2, 128}, {128, 4, 32}}, {0, 64});
  if (p.dtype == Dtype::f32) add(fma, {{128, 4, 64}, {256, 2, 64}}, {64});
  if (thin) {
    add(mma, {{128, 2, 32}, {256, 2, 32}, {128, 4, 32}}, {0, 64});
    return add(best, {{128, 2, 32}, {256, 1, 32}}, {0, 64});
  }
  add(mma, {{128, 2, 64}}, {0});
  if (p.dtype == Dtype::f32) {
    add(best, {{128, 1, 128}, {256, 1, 128}, {256, 2, 64}, {256, 1, 64}}, {0, 64, 128});
  } else {
    add(best, {{256, 1, 128}, {128, 2, 128}, {256, 2, 128}, {256, 1, 256}}, {0, 64, 128});
    add(best, {{128, 1, 128}, {128, 1, 256}}, {0});
  }
  if (p.stride.h > 1 && columns <= 256 / p.stride.h) {
    add_tiles(p, hardware, best, ConvPhases::all, {{256, 1, 256}, {128, 1, 256}, {128, 2, 256}}, {0}, all);
  }
}

}  // namespace

ConvBlueprint tile_blueprint(const Hardware& hardware, ConvInstruction instruction, ConvPhases phases,
                             TileShape shape) {
  return {.algorithm = ConvAlgorithm::implicit_gemm,
          .planes = {shape.units / hardware.plane_size},
          .rows = shape.rows,
          .tile_columns = {shape.columns},
          .phases = phases,
          .instruction = instruction};
}

std::vector<ConvBlueprint> space(const Conv& p, const Hardware& hardware) {
  Blueprints all;
  if (hardware.is_cpu()) {
    add_cpu(hardware, all);
  } else {
    add_direct(p, hardware, all);
    if (p.group_c() >= 4) add_implicit_gemm(p, hardware, all);
    if (p.group_c() >= 16 && hardware.platform == Platform::nvidia) {
      all.push_back({.algorithm = ConvAlgorithm::gemm_col2im});
      if (p.n >= 4) all.push_back({.algorithm = ConvAlgorithm::gemm_col2im, .batch = {ceil_div(p.n, 4)}});
    }
  }
  std::set<std::string> seen;
  std::erase_if(all, [&](const ConvBlueprint& blueprint) {
    const Resolved resolved = resolve({p, blueprint, hardware, {}});
    return resolved.index() != 0 || !seen.insert(std::get<0>(resolved)->identity()).second;
  });
  return all;
}

}  // namespace tilesweep::conv
