#include "tilesweep/cost_model/tensor.hpp"

#include <fmt/format.h>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {

std::int64_t Tensor::elements() const { return bytes() / element_bytes(dtype); }

std::int64_t Tensor::bytes() const {
  std::int64_t total = element_bytes(dtype);
  for (const std::int64_t extent : shape) {
    if (__builtin_mul_overflow(total, extent, &total)) {
      throw_overflow(fmt::format("the size of the {} [{}] in bytes", name, fmt::join(shape, ", ")));
    }
  }
  return total;
}

std::vector<std::int64_t> Tensor::stored_shape() const {
  if (layout == Layout::nchw || shape.size() != 4) return shape;
  return {shape[0], shape[2], shape[3], shape[1]};
}

}  // namespace tilesweep
