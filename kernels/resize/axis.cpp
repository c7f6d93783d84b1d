#include "tilesweep/kernels/resize/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tilesweep::resize {
namespace {

/// The source coordinate of each output.
Staircase coordinate(const ResizeProblem& problem, std::int64_t in, std::int64_t out) {
  if (problem.mode == ResizeMode::nearest) return {in, 0, out};
  if (problem.mode == ResizeMode::nearest_exact) return {2 * in, in, 2 * out};
  if (problem.align_corners) return {in - 1, 0, std::max<std::int64_t>(out - 1, 1)};
  return {2 * in, in - out, 2 * out};
}

/// The unscaled weights of the taps around a coordinate that lies `t` past a pixel.
std::array<double, 6> filter(ResizeMode mode, double t) {
  const double u = 1 - t;
  if (tap_count(mode) == 1) return {1};
  if (mode == ResizeMode::bilinear) return {u, t};
  if (mode == ResizeMode::bicubic) {
    constexpr double a = -0.75;
    const auto near = [](double d) { return ((a + 2) * d - (a + 3)) * d * d + 1; };
    return {a * t * u * u, near(t), near(u), a * u * t * t};
  }
  if (t == 0) return {0, 0, 1};
  // sin(πd) is the same for every tap but for its sign, so it cancels when the sum is scaled to 1; and
  // each sin(πd/3) is one of these two or their sum.
  const double left = std::sin(std::numbers::pi * t / 3);
  const double right = std::sin(std::numbers::pi * u / 3);
  const auto tap = [](double sine, double d) { return sine / (d * d); };
  return {tap(right, 2 + t), tap(-left - right, 1 + t), tap(left, t),
          tap(right, u),     tap(-left - right, 1 + u), tap(left, 2 + u)};
}

}  // namespace

Axis::Axis(const ResizeProblem& problem, std::int64_t Extent::*axis, Direction direction)
    : mode_(problem.mode),
      in_(problem.in.*axis),
      out_(problem.out.*axis),
      backward_(direction == Direction::backward),
      first_tap_(coordinate(problem, in_, out_)) {
  first_tap_.offset -= (taps() - 1) / 2 * first_tap_.denominator;
  const auto [step, offset, denominator] = first_tap_;
  if (!backward_) {
    first_ = first_tap_;
    end_ = {step, offset + taps() * denominator, denominator};
  } else if (step == 0) {
    first_ = {0, 0, 1};
    end_ = {0, out_, 1};
  } else {
    // The first output whose first tap is past an input, and the same `taps` inputs earlier.
    end_ = {denominator, denominator - offset + step - 1, step};
    first_ = {denominator, end_.offset - taps() * denominator, step};
  }
}

std::int64_t Axis::window(std::int64_t count, std::int64_t stride) const {
  const auto [step, offset, denominator] = first_;
  const std::int64_t spacing = std::gcd(stride * step, denominator);
  const std::int64_t latest_phase = denominator - spacing + (offset - floor_div(offset, spacing) * spacing);
  return std::max<std::int64_t>((latest_phase + (count - 1) * step + end_.offset - offset) / denominator, 1);
}

Axis::Weights Axis::weights(std::int64_t output) const {
  const auto [step, offset, denominator] = first_tap_;
  const std::int64_t first = first_tap_.at(output);
  const std::int64_t remainder = output * step + offset - first * denominator;
  const std::array<double, 6> raw = filter(mode_, static_cast<double>(remainder) / denominator);
  std::array<double, 6> folded{};
  double sum = 0;
  for (int tap = 0; tap < taps(); ++tap) {
    const std::int64_t inside = std::clamp<std::int64_t>(first + tap, 0, in_ - 1);
    if (mode_ == ResizeMode::lanczos3 && inside != first + tap) continue;
    folded[inside - first] += raw[tap];
    sum += raw[tap];
  }
  Weights scaled;
  std::transform(folded.begin(), folded.end(), scaled.begin(), [&](double weight) { return weight / sum; });
  return scaled;
}

}  // namespace tilesweep::resize
