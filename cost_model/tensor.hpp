#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tilesweep {

enum class Dtype { f32, f16, bf16 };
enum class Layout { nchw, nhwc };

inline constexpr std::array<std::string_view, 3> dtype_names{"f32", "f16", "bf16"};
inline constexpr std::array<std::string_view, 2> layout_names{"nchw", "nhwc"};
constexpr std::span<const std::string_view> choice_names(Dtype) { return dtype_names; }
constexpr std::span<const std::string_view> choice_names(Layout) { return layout_names; }

constexpr int element_bytes(Dtype dtype) { return dtype == Dtype::f32 ? 4 : 2; }

/// A dense buffer that an operation reads or writes.
struct Tensor {
  std::string_view name;
  /// In NCHW order whatever the layout. Only a tensor with four axes has a layout.
  std::vector<std::int64_t> shape;
  Dtype dtype;
  Layout layout;

  /// These two throw InputError where the result overflows.
  std::int64_t elements() const;
  std::int64_t bytes() const;
  /// The axes in the order of memory.
  std::vector<std::int64_t> stored_shape() const;
};

struct Tensors {
  /// In the order that a launch takes them: input, weight, bias.
  std::vector<Tensor> inputs;
  Tensor output;
};

}  // namespace tilesweep
