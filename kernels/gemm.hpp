#pragma once

#include <cstddef>
#include <cstdint>

#include "tilesweep/cost_model/tensor.hpp"
#include "tilesweep/kernels/kernel.hpp"

namespace tilesweep {

/// `batches` products C[m, n] = op(A)[m, k] · op(B)[k, n] of column-major matrices. A and B have type
/// `dtype`; the sums and C are f32, never TF32. Leading dimensions and batch strides count elements.
struct GemmShape {
  Dtype dtype = Dtype::f32;
  bool transpose_a = false;
  bool transpose_b = false;
  std::int64_t m = 0, n = 0, k = 0;
  std::int64_t lda = 0, ldb = 0, ldc = 0;
  std::int64_t batches = 1;
  std::int64_t stride_a = 0, stride_b = 0, stride_c = 0;
  /// What A and B will be aligned to, and what C will be, in bytes.
  int alignment = 16;
  int alignment_c = 16;
};

/// A product by the vendor's BLAS, with its algorithm chosen.
class Gemm {
 public:
  virtual ~Gemm() = default;
  /// As Kernel::launch.
  virtual void launch(const void* a, const void* b, float* c, Stream stream) const = 0;
};

}  // namespace tilesweep
