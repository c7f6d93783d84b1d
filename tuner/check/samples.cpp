#include "tilesweep/tuner/check/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace tilesweep {
namespace {

// Odd extents leave partial tiles, and aligned ones reach the wide accesses.
constexpr std::pair<std::string_view, std::string_view> samples[] = {
    {"resize", "n=2 c=3 in=37x53 out=74x106 mode=nearest"},
    {"resize", "c=19 in=61x96 out=23x40 mode=nearest_exact"},
    {"resize", "n=2 c=32 in=32x64 out=64x128 mode=bilinear"},
    {"resize", "c=3 in=270x480 out=56x56 mode=bilinear align_corners=true"},
    {"resize", "c=8 in=40x72 out=60x108 mode=bicubic"},
    {"resize", "c=3 in=75x131 out=49x97 mode=lanczos3"},

    {"resize_backward", "n=2 c=16 in=32x64 out=64x128 mode=nearest"},
    {"resize_backward", "c=19 in=17x33 out=65x129 mode=bilinear align_corners=true"},
    {"resize_backward", "c=8 in=40x72 out=80x144 mode=bicubic"},
    {"resize_backward", "c=3 in=75x131 out=49x97 mode=lanczos3"},

    {"conv_transpose2d", "n=2 c=64 out_c=32 in=16x24 kernel=2 stride=2 bias=true"},
    {"conv_transpose2d", "c=128 out_c=64 in=14x14 kernel=4 stride=2 padding=1"},
    {"conv_transpose2d", "c=32 out_c=3 in=21x19 kernel=3 stride=2 padding=1 output_padding=1 bias=true"},
    {"conv_transpose2d", "n=2 c=16 out_c=16 groups=16 in=20x32 kernel=4 stride=2 padding=1"},
    {"conv_transpose2d", "c=18 out_c=10 groups=2 in=9x13 kernel=3x2 stride=1x3 dilation=2x1 bias=true"},
};

}  // namespace

std::vector<Problem> sample_problems(const Operation& operation) {
  const ProblemType& type = operation.problem_type();
  std::vector<Problem> problems;
  for (const auto& [name, words] : samples) {
    if (name != type.name) continue;
    for (const std::string_view dtype : dtype_names) {
      for (const std::string_view layout : layout_names) {
        problems.emplace_back(type, split_words(fmt::format("{} dtype={} layout={}", words, dtype, layout)));
      }
    }
  }
  if (problems.empty()) throw std::logic_error(fmt::format("{} has no sample problems", type.name));
  return problems;
}

std::vector<Blueprint> spread_of(std::vector<Blueprint> space, std::size_t count, unsigned seed) {
  std::ranges::shuffle(space, std::mt19937(seed));
  std::set<std::pair<std::size_t, Value>> seen;
  const auto novelty = [&](const Blueprint& blueprint) {
    std::size_t key = 0;
    std::size_t unseen = 0;
    for (const Value& value : blueprint.values()) unseen += 1 - seen.count({key++, value});
    return unseen;
  };
  std::vector<Blueprint> spread;
  while (spread.size() < count && !space.empty()) {
    const auto next = std::ranges::max_element(space, {}, novelty);
    std::size_t key = 0;
    for (const Value& value : next->values()) seen.emplace(key++, value);
    spread.push_back(*next);
    space.erase(next);
  }
  return spread;
}

}  // namespace tilesweep
