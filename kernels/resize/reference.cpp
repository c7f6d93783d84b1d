#include "tilesweep/kernels/resize/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tilesweep/kernels/map.hpp"
#include "tilesweep/kernels/resize/device/reference.cuh"

namespace tilesweep::resize {
namespace {

using device::i64;
using device::resize_reference::Taps;

double sinc(double d) { return d == 0 ? 1 : std::sin(std::numbers::pi * d) / (std::numbers::pi * d); }

double weight_at(ResizeMode mode, double d) {
  constexpr double a = -0.75;
  switch (mode) {
    case ResizeMode::bilinear:
      return 1 - d;
    case ResizeMode::bicubic:
      return d <= 1 ? (a + 2) * d * d * d - (a + 3) * d * d + 1
                    : a * d * d * d - 5 * a * d * d + 8 * a * d - 4 * a;
    case ResizeMode::lanczos3:
      return sinc(d) * sinc(d / 3);
    default:
      return 1;
  }
}

Taps taps_of(const ResizeProblem& p, i64 in, i64 out, i64 o) {
  i64 numerator = (2 * o + 1) * in - out;
  i64 denominator = 2 * out;
  if (p.mode == ResizeMode::nearest) {
    numerator = 2 * o * in;
  } else if (p.mode == ResizeMode::nearest_exact) {
    numerator = (2 * o + 1) * in;
  } else if (p.align_corners) {
    numerator = o * (in - 1);
    denominator = std::max<i64>(out - 1, 1);
  }
  const int count = tap_count(p.mode);
  const i64 first = floor_div(numerator, denominator) - std::max(count / 2 - 1, 0);
  Taps taps{};
  double sum = 0;
  for (int tap = 0; tap < count; ++tap) {
    const i64 index = first + tap;
    const double distance = std::abs(static_cast<double>(numerator - index * denominator)) / denominator;
    const bool dropped = p.mode == ResizeMode::lanczos3 && (index < 0 || index >= in);
    taps.index[tap] = std::clamp<i64>(index, 0, in - 1);
    taps.weight[tap] = dropped ? 0 : weight_at(p.mode, distance);
    sum += taps.weight[tap];
  }
  if (p.mode == ResizeMode::lanczos3) {
    for (double& weight : taps.weight) weight /= sum;
  }
  return taps;
}

struct AxisTables {
  Buffer taps;
  Buffer readers;
};

AxisTables upload_axis(Device& device, const ResizeProblem& p, i64 in, i64 out, Direction direction) {
  std::vector<Taps> taps(out);
  for (i64 o = 0; o < out; ++o) taps[o] = taps_of(p, in, out, o);
  if (direction == Direction::forward) return {device.copy_of(taps), nullptr};
  std::vector<i64> readers(2 * in);
  for (i64 o = 0; o < out; ++o) {
    for (int tap = 0; tap < tap_count(p.mode); ++tap) {
      i64* const range = &readers[2 * taps[o].index[tap]];
      if (range[1] == 0) range[0] = o;
      range[1] = o + 1;
    }
  }
  return {device.copy_of(taps), device.copy_of(readers)};
}

}  // namespace

void compute_reference(Device& device, const ResizeProblem& problem, Direction direction, const void* input,
                       double* output) {
  const AxisTables rows = upload_axis(device, problem, problem.in.h, problem.out.h, direction);
  const AxisTables columns = upload_axis(device, problem, problem.in.w, problem.out.w, direction);
  const Extent source = direction == Direction::forward ? problem.in : problem.out;
  const Extent written = direction == Direction::forward ? problem.out : problem.in;
  const device::resize_reference::Params params{
      .count = problem.n * problem.c * written.h * written.w,
      .input = input,
      .output = output,
      .row_taps = reinterpret_cast<const Taps*>(rows.taps.get()),
      .column_taps = reinterpret_cast<const Taps*>(columns.taps.get()),
      .row_readers = reinterpret_cast<const i64*>(rows.readers.get()),
      .column_readers = reinterpret_cast<const i64*>(columns.readers.get()),
      .channels = problem.interleaved_channels(),
      .source_height = source.h,
      .source_width = source.w,
      .written_height = written.h,
      .written_width = written.w,
      .taps = tap_count(problem.mode),
      .dtype = static_cast<int>(problem.dtype)};
  launch_map<device::resize_reference::element>(device, reference_kernel(), params);
  device.synchronize();
}

}  // namespace tilesweep::resize
