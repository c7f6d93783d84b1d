#pragma once

#include <cstring>

#include "tilesweep/kernels/conv_transpose2d/geometry.hpp"

namespace tilesweep::conv {

/// One kernel launch, complete but for the caller's buffers.
struct Step {
  static constexpr std::size_t max_params_bytes = 768;

  /// `Params` starts with its Operands.
  template <class Params>
  Step(KernelSpec kernel, OrRefusal<LaunchShape> shape, const Params& own)
      : kernel(std::move(kernel)), shape(std::move(shape)), params(sizeof(Params)) {
    static_assert(sizeof(Params) <= max_params_bytes && offsetof(Params, operands) == 0);
    std::memcpy(params.data(), &own, sizeof(Params));
  }

  KernelSpec kernel;
  OrRefusal<LaunchShape> shape;
  std::vector<std::byte> params;
};

/// A recipe that launches its steps in order, or the first step's refusal. `variant` names whatever sets the
/// launch apart and shows neither in the kernels nor in their shapes.
Resolved make_sequence(const Request& request, std::vector<Step> steps, std::int64_t variant = 0,
                       std::int64_t workspace_bytes = 0);

Refusal refuse_workspace(std::int64_t bytes, std::size_t available);

}  // namespace tilesweep::conv
