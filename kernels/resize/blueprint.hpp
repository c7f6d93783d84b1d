#pragma once

#include "tilesweep/cost_model/record.hpp"

namespace tilesweep {

enum class Residence { in_place, smem };
/// How a unit goes down its rows. `automatic` takes the first of the others that suits the ratio.
enum class Schedule { automatic, walk, direct, loop, flat };
/// Who loads a pixel's taps: the pixel, the neighbouring pixels of a unit together, or the whole cube.
enum class Window { own, shared, cube };

inline constexpr std::array<std::string_view, 2> residence_names{"in_place", "smem"};
inline constexpr std::array<std::string_view, 5> schedule_names{"auto", "walk", "direct", "loop", "flat"};
inline constexpr std::array<std::string_view, 3> window_names{"own", "shared", "cube"};
constexpr std::span<const std::string_view> choice_names(Residence) { return residence_names; }
constexpr std::span<const std::string_view> choice_names(Schedule) { return schedule_names; }
constexpr std::span<const std::string_view> choice_names(Window) { return window_names; }

/// The blueprint of resize and of its backward. docs/resize.md describes the keys.
struct ResizeBlueprint {
  Residence residence = Residence::in_place;
  std::int64_t planes = 4;
  std::int64_t rows = 1;
  std::int64_t cols = 1;
  CountOrAuto channel_block;
  Schedule schedule = Schedule::automatic;
  Window window = Window::own;
  std::int64_t vector_bytes = 16;
  bool exchange = false;
  CountOrAuto ahead;
  std::int64_t prefetch = 0;
  std::int64_t burst_mib = 0;
  bool bulk = false;

  bool operator==(const ResizeBlueprint&) const = default;

  static void fields(auto& self, auto&& key) {
    constexpr Rule count{.most = 1 << 20};
    key("residence", self.residence);
    key("planes", self.planes, count);
    key("rows", self.rows, count);
    key("cols", self.cols, count);
    key("channel_block", self.channel_block, count);
    key("schedule", self.schedule);
    key("window", self.window);
    key("vector_bytes", self.vector_bytes, {.least = 2, .most = 16});
    key("exchange", self.exchange);
    key("ahead", self.ahead, {.most = 8});
    key("prefetch", self.prefetch, {.least = 0, .most = 64});
    key("burst_mib", self.burst_mib, {.least = 0, .most = 256});
    key("bulk", self.bulk);
  }
};

}  // namespace tilesweep
