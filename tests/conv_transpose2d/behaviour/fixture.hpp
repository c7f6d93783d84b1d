#pragma once

#include <string>

#include "support/on_device.hpp"
#include "tilesweep/kernels/conv_transpose2d/operation.hpp"

namespace tilesweep::testing {

inline Blueprint conv_blueprint(std::string_view text) {
  return {schema_of<ConvBlueprint>(), split_words(text)};
}
inline Problem conv_problem(const std::string& words) { return parse_problem("conv_transpose2d " + words); }

/// rocBLAS is an optional package, whereas every CUDA toolkit has cuBLASLt.
inline bool lacks_blas_for(Device& device, const Blueprint& blueprint) {
  return device.info().name.starts_with("hip") &&
         blueprint.as<ConvBlueprint>().algorithm == ConvAlgorithm::gemm_col2im &&
         device.load_gemm({.m = 1, .n = 1, .k = 1, .lda = 1, .ldb = 1, .ldc = 1}).index() != 0;
}

class conv_on : public OnDevice {
 protected:
  bool lacks_library_for(const Blueprint& blueprint) override { return lacks_blas_for(device(), blueprint); }

  /// Each algorithm, and each of its kernels, that this device has for the problem.
  std::vector<Blueprint> spread(const Problem& problem) override {
    std::vector<Blueprint> blueprints{conv_blueprint("algorithm=direct")};
    if (hardware().is_cpu())
      return {blueprints[0], conv_blueprint("cols=8 rows=2"), conv_blueprint("cols=4 rows=8")};
    for (const char* text :
         {"algorithm=direct phases=none", "algorithm=gemm_col2im",
          emulated() ? "algorithm=implicit_gemm planes=1 instruction=fma" : "algorithm=implicit_gemm",
          "algorithm=implicit_gemm planes=1 instruction=mma"}) {
      const Blueprint blueprint = conv_blueprint(text);
      if (accepts(problem, blueprint) && !lacks_library_for(blueprint)) blueprints.push_back(blueprint);
    }
    return blueprints;
  }
};

}  // namespace tilesweep::testing
