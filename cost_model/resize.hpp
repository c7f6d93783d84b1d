#pragma once

#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

enum class ResizeMode { nearest, nearest_exact, bilinear, bicubic, lanczos3 };

inline constexpr std::array<std::string_view, 5> resize_mode_names{"nearest", "nearest_exact", "bilinear",
                                                                   "bicubic", "lanczos3"};
constexpr std::span<const std::string_view> choice_names(ResizeMode) { return resize_mode_names; }

/// Input pixels that an output pixel reads along one axis.
constexpr int tap_count(ResizeMode mode) { return std::array{1, 1, 2, 4, 6}[static_cast<int>(mode)]; }

struct ResizeProblem {
  std::int64_t n = 1;
  std::int64_t c = 0;
  Extent in;
  Extent out;
  ResizeMode mode = ResizeMode::bilinear;
  bool align_corners = false;
  Dtype dtype = Dtype::f32;
  Layout layout = Layout::nchw;

  static constexpr Rule extent_rule{.most = 1 << 26, .required = true};
  /// The most elements in one row as it lies in memory, and the most images (n, or n·c in NCHW).
  static constexpr std::int64_t max_row_elements = 1 << 29;
  static constexpr std::int64_t max_images = 1 << 30;

  static void fields(auto& self, auto&& key) {
    key("n", self.n);
    key("c", self.c, {.required = true});
    key("in", self.in, extent_rule);
    key("out", self.out, extent_rule);
    key("mode", self.mode, {.required = true});
    key("align_corners", self.align_corners);
    key("dtype", self.dtype);
    key("layout", self.layout);
  }
  static const ProblemType& type();

  /// NCHW is n·c images of one channel, so that both layouts are rows of interleaved channels.
  std::int64_t images() const { return layout == Layout::nchw ? n * c : n; }
  std::int64_t interleaved_channels() const { return layout == Layout::nchw ? 1 : c; }
};

/// The adjoint of the resize with the same keys: it reads a gradient of extent `out` and writes extent `in`.
struct ResizeBackwardProblem : ResizeProblem {
  static const ProblemType& type();
};

}  // namespace tilesweep
