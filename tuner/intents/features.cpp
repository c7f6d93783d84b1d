#include "tilesweep/tuner/intents/features.hpp"

#include <algorithm>

#include "tilesweep/cost_model/conv_transpose2d.hpp"
#include "tilesweep/cost_model/resize.hpp"

namespace tilesweep {
namespace {

/// The largest power of two that divides `count`, up to `most`.
std::int64_t alignment_of(std::int64_t count, std::int64_t most = 16) {
  return std::min(count & -count, most);
}

float real(std::int64_t number) { return static_cast<float>(number); }

constexpr auto list_resize = [](const ResizeProblem& p, auto&& feature) {
  const std::int64_t pixel = p.interleaved_channels() * element_bytes(p.dtype);
  const float ratio_h = real(p.out.h) / real(p.in.h);
  const float ratio_w = real(p.out.w) / real(p.in.w);
  const float out_bytes = real(p.images() * p.out.h) * real(p.out.w * pixel);
  const float in_bytes = real(p.images() * p.in.h) * real(p.in.w * pixel);
  feature("bytes", in_bytes + out_bytes);
  feature("out_bytes", out_bytes);
  feature("in_bytes", in_bytes);
  feature("out_elements", real(p.n * p.c) * real(p.out.h * p.out.w));
  feature("in_elements", real(p.n * p.c) * real(p.in.h * p.in.w));
  feature("growth", out_bytes / in_bytes);
  feature("ratio_h", ratio_h);
  feature("ratio_w", ratio_w);
  // The fewest written pixels that lie alike over their sources, where that is a power of two.
  const bool periodic = !p.align_corners && 8 * p.in.w % p.out.w == 0;
  feature("period_w", periodic ? 8 / alignment_of(8 * p.in.w / p.out.w, 8) : 16);
  feature("images", p.images());
  feature("channels", p.interleaved_channels());
  feature("pixel_bytes", pixel);
  feature("out_row_bytes", p.out.w * pixel);
  feature("in_row_bytes", p.in.w * pixel);
  feature("pixel_alignment", alignment_of(pixel));
  feature("out_row_alignment", alignment_of(p.out.w * pixel));
  feature("in_row_alignment", alignment_of(p.in.w * pixel));
};

constexpr auto list_conv_transpose2d = [](const ConvTranspose2dProblem& p, auto&& feature) {
  const float pixels = real(p.n) * real(p.in.h * p.in.w);
  const float group_c = real(p.c) / real(p.groups);
  const float group_out_c = real(p.out_c) / real(p.groups);
  const float strides = real(p.stride.h * p.stride.w);
  const float weights = real(p.c) * group_out_c * real(p.taps());
  feature("multiplies", pixels * weights);
  feature("in_pixels", pixels);
  feature("in_elements", pixels * real(p.c));
  feature("out_elements", pixels * strides * real(p.out_c));
  feature("weights", weights);
  feature("group_c", group_c);
  feature("group_out_c", group_out_c);
  feature("row_columns", group_out_c * real(p.stride.w));
  feature("all_columns", group_out_c * strides);
  feature("group_pairs", group_c * group_out_c);
  feature("taps", p.taps());
  feature("taps_per_output", real(p.taps()) / strides);
  feature("sum_length", group_c * real(p.taps()) / strides);
  feature("c_alignment", alignment_of(p.c, 64));
  feature("out_c_alignment", alignment_of(p.out_c, 64));
  feature("in_row_alignment", alignment_of(p.in.w * element_bytes(p.dtype)));
};

/// `list` calls `feature(name, value)` once for each feature. It divides by extents, so the names are
/// gathered on a valid `sample`.
template <class Typed, auto list>
DerivedFeatures features_from(const Typed& sample) {
  static const std::vector<std::string_view> names = [&] {
    std::vector<std::string_view> all;
    list(sample, [&](std::string_view name, auto) { all.push_back(name); });
    return all;
  }();
  return {names, [](const Problem& problem, float* values) {
            list(problem.as<Typed>(),
                 [&](std::string_view, auto value) { *values++ = static_cast<float>(value); });
          }};
}

}  // namespace

DerivedFeatures resize_features() {
  return features_from<ResizeProblem, list_resize>({.c = 1, .in = {1, 1}, .out = {1, 1}});
}

DerivedFeatures conv_transpose2d_features() {
  return features_from<ConvTranspose2dProblem, list_conv_transpose2d>(
      {.c = 1, .out_c = 1, .in = {1, 1}, .kernel = {1, 1}});
}

}  // namespace tilesweep
