#pragma once

#include "tilesweep/kernels/resize/unit_shape.hpp"

namespace tilesweep::resize {

using device::resize::Params;

/// A launch, but for its pointers.
struct Geometry {
  Config config;
  Params params;
  LaunchShape shape;
};

OrRefusal<Geometry> lay_out(const Job& job, const ResizeBlueprint& blueprint, const Hardware& hardware,
                            Alignment alignment);

}  // namespace tilesweep::resize
