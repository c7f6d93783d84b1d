// Stands in for rocBLAS, on host memory and for f32 only, with the argument order of its documentation.
#include <cstddef>
#include <cstdint>

extern "C" {

const char* rocblas_status_to_string(int /*status*/) { return "rocblas_status_not_implemented"; }
int rocblas_create_handle(void** /*handle*/) { return 0; }
int rocblas_set_stream(void* /*handle*/, void* /*stream*/) { return 0; }
int rocblas_set_atomics_mode(void* /*handle*/, int /*mode*/) { return 0; }
int rocblas_set_workspace(void* /*handle*/, void* /*memory*/, std::size_t /*bytes*/) { return 0; }

int rocblas_gemm_strided_batched_ex(void* /*handle*/, int trans_a, int trans_b, int m, int n, int k,
                                    const float* alpha, const float* a, int a_type, int lda,
                                    std::int64_t stride_a, const float* b, int b_type, int ldb,
                                    std::int64_t stride_b, const float* beta, const float* /*c*/, int c_type,
                                    int /*ldc*/, std::int64_t /*stride_c*/, float* d, int d_type, int ldd,
                                    std::int64_t stride_d, int batch_count, int compute_type, int /*algo*/,
                                    int /*solution_index*/, unsigned /*flags*/) {
  if (a_type != 151 || b_type != 151 || c_type != 151 || d_type != 151 || compute_type != 151 || *beta != 0)
    return 2;
  for (int batch = 0; batch < batch_count; ++batch, a += stride_a, b += stride_b, d += stride_d) {
    for (int row = 0; row < m; ++row) {
      for (int column = 0; column < n; ++column) {
        float sum = 0;
        for (int i = 0; i < k; ++i) {
          sum += a[trans_a == 111 ? row + i * lda : i + row * lda] *
                 b[trans_b == 111 ? i + column * ldb : column + i * ldb];
        }
        d[row + column * ldd] = *alpha * sum;
      }
    }
  }
  return 0;
}
}
