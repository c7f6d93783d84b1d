#pragma once

#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

/// Input i and tap j add to output i·stride + j·dilation − padding. The weight is [c, out_c/groups, kH, kW].
struct ConvTranspose2dProblem {
  std::int64_t n = 1;
  std::int64_t c = 0;
  std::int64_t out_c = 0;
  Extent in;
  Extent kernel;
  Extent stride{1, 1};
  Extent padding{0, 0};
  Extent output_padding{0, 0};
  Extent dilation{1, 1};
  std::int64_t groups = 1;
  bool bias = false;
  Dtype dtype = Dtype::f32;
  Layout layout = Layout::nchw;

  /// Bounds every pair, and the output's height and width, so that coordinates fit in 32 bits.
  static constexpr std::int64_t max_extent = 1 << 26;
  static constexpr std::int64_t max_weight_elements = 1 << 30;

  static void fields(auto& self, auto&& key) {
    key("n", self.n);
    key("c", self.c, {.required = true});
    key("out_c", self.out_c, {.most = 1 << 30, .required = true});
    key("in", self.in, {.most = max_extent, .required = true});
    key("kernel", self.kernel, {.most = max_extent, .required = true});
    key("stride", self.stride, {.most = max_extent});
    key("padding", self.padding, {.least = 0, .most = max_extent});
    key("output_padding", self.output_padding, {.least = 0, .most = max_extent});
    key("dilation", self.dilation, {.most = max_extent});
    key("groups", self.groups);
    key("bias", self.bias);
    key("dtype", self.dtype);
    key("layout", self.layout);
  }
  static const ProblemType& type();

  Extent out() const;
  std::int64_t group_c() const { return c / groups; }
  std::int64_t group_out_c() const { return out_c / groups; }
  std::int64_t taps() const { return kernel.h * kernel.w; }
};

}  // namespace tilesweep
