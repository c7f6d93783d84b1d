#include "behaviour/fixture.hpp"
#include "support/emulator.hpp"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::testing {
namespace {

/// Stands in for a vendor's BLAS, and holds its caller to the alignment that it promised.
struct PlainGemm final : Gemm {
  explicit PlainGemm(const GemmShape& shape) : s(shape) {}

  void launch(const void* a, const void* b, float* c, Stream) const override {
    EXPECT_EQ((reinterpret_cast<std::uintptr_t>(a) | reinterpret_cast<std::uintptr_t>(b)) % s.alignment, 0);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(c) % s.alignment_c, 0);
    const auto dtype = static_cast<int>(s.dtype);
    for (std::int64_t i = 0; i < s.batches * s.n * s.m; ++i) {
      const std::int64_t m = i % s.m, n = i / s.m % s.n, batch = i / s.m / s.n;
      double sum = 0;
      for (std::int64_t k = 0; k < s.k; ++k) {
        sum += device::load_element(dtype, a,
                                    batch * s.stride_a + (s.transpose_a ? k + m * s.lda : m + k * s.lda)) *
               device::load_element(dtype, b,
                                    batch * s.stride_b + (s.transpose_b ? n + k * s.ldb : k + n * s.ldb));
      }
      c[batch * s.stride_c + n * s.ldc + m] = static_cast<float>(sum);
    }
  }

  GemmShape s;
};

struct EmulatorWithBlas final : Emulator {
  using Emulator::Emulator;
  OrRefusal<std::shared_ptr<const Gemm>> load_gemm(const GemmShape& shape) override {
    return std::make_shared<PlainGemm>(shape);
  }
};

template <Hardware (*limits)()>
std::shared_ptr<Device> emulate() {
  return std::make_shared<EmulatorWithBlas>(limits());
}

INSTANTIATE_TEST_SUITE_P(host, conv_on,
                         ::testing::Values(DeviceChoice{"cpu", [] { return open_device("cpu"); }},
                                           DeviceChoice{"planes_of_32", emulate<nvidia_limits>},
                                           DeviceChoice{"planes_of_64", emulate<amd_limits>}));

}  // namespace
}  // namespace tilesweep::testing
