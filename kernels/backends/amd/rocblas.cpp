#include "tilesweep/kernels/backends/amd/rocblas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tilesweep/kernels/backends/vendor_library.hpp"

namespace tilesweep {
namespace {

// rocBLAS's headers come in a large package of their own, so the few names that are needed are declared here.
// They are the same in ROCm 5, 6 and 7. These functions are never linked: only their types are used.
enum BlasStatus : int { success = 0, perf_degraded = 7 };
enum Transposition : int { as_stored = 111, transposed = 112 };
enum Datatype : int { f16_r = 150, f32_r = 151, bf16_r = 168 };
constexpr int atomics_not_allowed = 0;
constexpr int standard_algorithm = 0;

extern "C" {
const char* rocblas_status_to_string(BlasStatus);
BlasStatus rocblas_create_handle(void** handle);
BlasStatus rocblas_set_stream(void* handle, Stream);
BlasStatus rocblas_set_atomics_mode(void* handle, int mode);
BlasStatus rocblas_set_workspace(void* handle, void* memory, std::size_t bytes);
BlasStatus rocblas_gemm_strided_batched_ex(void* handle, Transposition, Transposition, int m, int n,
                                           int k,                                                    //
                                           const void* alpha,                                        //
                                           const void* a, Datatype, int lda, std::int64_t stride_a,  //
                                           const void* b, Datatype, int ldb, std::int64_t stride_b,  //
                                           const void* beta,                                         //
                                           const void* c, Datatype, int ldc, std::int64_t stride_c,  //
                                           void* d, Datatype, int ldd, std::int64_t stride_d,        //
                                           int batches, Datatype compute, int algorithm, int solution,
                                           unsigned flags);
}

}  // namespace

struct Rocblas::Handle {
  Handle(Device& device, const std::vector<std::string>& file_names) : library(file_names, rocm_folders()) {
    create(&handle);
    set_atomics(handle, atomics_not_allowed);
    // Launches on different streams would share the handle's workspace. Given one that is too small to use,
    // rocBLAS picks a kernel that needs none, and allocates nothing.
    workspace = device.allocate(1);
    set_workspace(handle, workspace.get(), 1);
  }

  VendorLibrary library;
  decltype(&rocblas_status_to_string) describe = library.find<decltype(describe)>("rocblas_status_to_string");
  TILESWEEP_BIND(create, rocblas_create_handle);
  TILESWEEP_BIND(set_stream, rocblas_set_stream);
  TILESWEEP_BIND(set_atomics, rocblas_set_atomics_mode);
  TILESWEEP_BIND(set_workspace, rocblas_set_workspace);
  TILESWEEP_BIND(multiply, rocblas_gemm_strided_batched_ex);
  void* handle = nullptr;
  Buffer workspace;
  /// The stream is part of the handle.
  std::mutex mutex;
};

class Rocblas::Product final : public Gemm {
 public:
  Product(std::shared_ptr<Handle> blas, const GemmShape& shape) : blas_(std::move(blas)), shape_(shape) {}

  void launch(const void* a, const void* b, float* c, Stream stream) const override {
    blas_->multiply.check(try_launch(a, b, c, stream));
  }

  BlasStatus try_launch(const void* a, const void* b, float* c, Stream stream) const {
    const GemmShape& s = shape_;
    const Datatype type = s.dtype == Dtype::f32 ? f32_r : s.dtype == Dtype::f16 ? f16_r : bf16_r;
    const float one = 1;
    const float zero = 0;
    const std::lock_guard lock(blas_->mutex);
    blas_->set_stream(blas_->handle, stream);
    const BlasStatus status = blas_->multiply.unchecked(
        blas_->handle, s.transpose_a ? transposed : as_stored, s.transpose_b ? transposed : as_stored, s.m,
        s.n, s.k, &one, a, type, s.lda, s.stride_a, b, type, s.ldb, s.stride_b, &zero, c, f32_r, s.ldc,
        s.stride_c, c, f32_r, s.ldc, s.stride_c, s.batches, f32_r, standard_algorithm, 0, 0);
    // The next rocblas_set_stream may look at this stream, which its owner may have destroyed by then.
    blas_->set_stream.unchecked(blas_->handle, nullptr);
    return status == perf_degraded ? success : status;
  }

 private:
  std::shared_ptr<Handle> blas_;
  GemmShape shape_;
};

std::vector<std::string> rocblas_file_names(int hip_major) {
  if (hip_major == 5) return {"librocblas.so.3", "librocblas.so.0"};
  return {fmt::format("librocblas.so.{}", hip_major - 2)};
}

OrRefusal<std::shared_ptr<const Gemm>> Rocblas::load(const GemmShape& shape) {
  const std::int64_t largest =
      std::max({shape.m, shape.n, shape.k, shape.lda, shape.ldb, shape.ldc, shape.batches});
  if (largest > std::numeric_limits<int>::max()) {
    return Refusal{fmt::format("needs an extent of {}; rocBLAS takes those below 2^31", largest)};
  }
  try {
    std::call_once(opened_, [&] { handle_ = std::make_shared<Handle>(device_, file_names_); });
  } catch (const Unavailable& error) {
    return Refusal{fmt::format("needs rocBLAS: {}", error.what())};
  }

  // rocBLAS chooses and loads its kernel in the first call, which must not be one that is being captured.
  const auto operand = [&](std::int64_t leading, std::int64_t columns, std::int64_t stride, Dtype dtype) {
    return device_.allocate((leading * columns + stride * (shape.batches - 1)) * element_bytes(dtype));
  };
  const Buffer a = operand(shape.lda, shape.transpose_a ? shape.m : shape.k, shape.stride_a, shape.dtype);
  const Buffer b = operand(shape.ldb, shape.transpose_b ? shape.k : shape.n, shape.stride_b, shape.dtype);
  const Buffer c = operand(shape.ldc, shape.n, shape.stride_c, Dtype::f32);
  const auto product = std::make_shared<const Product>(handle_, shape);
  const BlasStatus status =
      product->try_launch(a.get(), b.get(), reinterpret_cast<float*>(c.get()), device_.stream());
  device_.synchronize();
  if (status != success) return Refusal{fmt::format("rocBLAS declines: {}", handle_->describe(status))};
  return product;
}

}  // namespace tilesweep
