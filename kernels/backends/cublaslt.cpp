#include "tilesweep/kernels/backends/cublaslt.hpp"

#include <cublasLt.h>
#include <fmt/core.h>

#include <array>

#include "tilesweep/kernels/backends/vendor_library.hpp"

namespace tilesweep {
namespace {

struct Api {
  VendorLibrary library{{fmt::format("libcublasLt.so.{}", CUBLAS_VER_MAJOR)}, cuda_folders()};
  decltype(&cublasLtGetStatusString) describe = library.find<decltype(describe)>("cublasLtGetStatusString");
  TILESWEEP_BIND(create, cublasLtCreate);
  TILESWEEP_BIND(destroy, cublasLtDestroy);
  TILESWEEP_BIND(init_product, cublasLtMatmulDescInit_internal);
  TILESWEEP_BIND(set_product, cublasLtMatmulDescSetAttribute);
  TILESWEEP_BIND(init_layout, cublasLtMatrixLayoutInit_internal);
  TILESWEEP_BIND(set_layout, cublasLtMatrixLayoutSetAttribute);
  TILESWEEP_BIND(init_preference, cublasLtMatmulPreferenceInit_internal);
  TILESWEEP_BIND(set_preference, cublasLtMatmulPreferenceSetAttribute);
  TILESWEEP_BIND(find_algorithm, cublasLtMatmulAlgoGetHeuristic);
  TILESWEEP_BIND(multiply, cublasLtMatmul);
};

class CublasLtGemm final : public Gemm {
 public:
  CublasLtGemm(const Api& api, const GemmShape& s) : api_(api) {
    cublasLtHandle_t handle = nullptr;
    api.create(&handle);
    handle_.reset(handle, api.destroy.unchecked);

    api.init_product(&product_, sizeof(product_), CUBLAS_COMPUTE_32F, CUDA_R_32F);
    set(api.set_product, product_, CUBLASLT_MATMUL_DESC_TRANSA, s.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(api.set_product, product_, CUBLASLT_MATMUL_DESC_TRANSB, s.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N);

    const auto lay_out = [&](cublasLtMatrixLayoutOpaque_t& layout, Dtype dtype, bool transposed,
                             std::int64_t rows, std::int64_t columns, std::int64_t leading,
                             std::int64_t stride) {
      constexpr std::array types{CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF};
      api.init_layout(&layout, sizeof(layout), types.at(static_cast<std::size_t>(dtype)),
                      transposed ? columns : rows, transposed ? rows : columns, leading);
      set(api.set_layout, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<std::int32_t>(s.batches));
      set(api.set_layout, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, s.batches > 1 ? stride : 0);
    };
    lay_out(a_, s.dtype, s.transpose_a, s.m, s.k, s.lda, s.stride_a);
    lay_out(b_, s.dtype, s.transpose_b, s.k, s.n, s.ldb, s.stride_b);
    lay_out(c_, Dtype::f32, false, s.m, s.n, s.ldc, s.stride_c);
  }

  bool choose_algorithm(const GemmShape& s) {
    cublasLtMatmulPreferenceOpaque_t wishes;
    api_.init_preference(&wishes, sizeof(wishes));
    set(api_.set_preference, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, s.alignment);
    set(api_.set_preference, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, s.alignment);
    set(api_.set_preference, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, s.alignment_c);
    set(api_.set_preference, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, s.alignment_c);
    // A split sum needs a workspace, and may add its parts in any order.
    set(api_.set_preference, wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
        CUBLASLT_REDUCTION_SCHEME_NONE);
    int found = 0;
    const cublasStatus_t status = api_.find_algorithm.unchecked(handle_.get(), &product_, &a_, &b_, &c_, &c_,
                                                                &wishes, 1, &choice_, &found);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return false;
    api_.find_algorithm.check(status);
    return found > 0;
  }

  void launch(const void* a, const void* b, float* c, Stream stream) const override {
    const float one = 1;
    const float zero = 0;
    api_.multiply(handle_.get(), &product_, &one, a, &a_, b, &b_, &zero, c, &c_, c, &c_, &choice_.algo,
                  nullptr, 0, static_cast<cudaStream_t>(stream));
  }

 private:
  static void set(const auto& call, auto& object, auto attribute, auto value) {
    call(&object, attribute, &value, sizeof(value));
  }

  const Api& api_;
  std::shared_ptr<cublasLtContext> handle_;
  // cuBLASLt only reads these, through pointers that are not const.
  mutable cublasLtMatmulDescOpaque_t product_{};
  mutable cublasLtMatrixLayoutOpaque_t a_{}, b_{}, c_{};
  cublasLtMatmulHeuristicResult_t choice_{};
};

}  // namespace

OrRefusal<std::shared_ptr<const Gemm>> load_cublaslt_gemm(const GemmShape& shape) {
  try {
    static const Api api;
    auto gemm = std::make_shared<CublasLtGemm>(api, shape);
    if (gemm->choose_algorithm(shape)) return gemm;
    return Refusal{fmt::format("cuBLASLt has no algorithm for {} products of {} x {} x {}", shape.batches,
                               shape.m, shape.n, shape.k)};
  } catch (const Unavailable& missing) {
    return Refusal{fmt::format("needs cuBLASLt: {}", missing.what())};
  }
}

}  // namespace tilesweep
