#pragma once

#include <cstdint>
#include <string>

namespace tilesweep {

/// Which compiler and instruction set a device's kernels need.
enum class Platform { cpu, nvidia, amd };

/// A device model and its limits. Two cards of one model have equal values.
struct Hardware {
  std::string model;
  /// "sm_90", "gfx90a", "x86_64".
  std::string architecture;
  Platform platform = Platform::cpu;
  /// A CPU counts as one.
  std::int64_t multiprocessors = 1;
  /// Units in a plane: 32 or 64, and 1 on a CPU.
  std::int64_t plane_size = 1;
  /// Units in a cube; on a CPU, its cores.
  std::int64_t max_units = 1;
  /// The most that one cube can have.
  std::int64_t shared_bytes = 0;
  /// Limits on a grid: cubes along x and y, and cubes times units along x.
  std::int64_t max_cubes_x = 0x7fffffff;
  std::int64_t max_cubes_y = 0xffff;
  std::int64_t max_grid_units_x = std::int64_t{1} << 62;
  /// 0 where it is unknown.
  std::int64_t last_level_cache_bytes = 0;
  std::int64_t memory_bytes = 0;

  bool is_cpu() const { return platform == Platform::cpu; }
  bool operator==(const Hardware&) const = default;
};

}  // namespace tilesweep
