#include <cmath>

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

class conv_on_cpu : public conv_on {};

TEST_P(conv_on_cpu, tiles_meet_along_cells_phases_channels_and_groups) {
  std::vector<Case> cases;
  for (const char* layer :
       {"n=3 c=70 out_c=77 in=7x9 kernel=3 stride=2 padding=1",
        "n=2 c=3 out_c=2 in=21x45 kernel=4 stride=2 padding=1",
        "c=2 out_c=11 in=2x5 kernel=3x40 stride=2x19 padding=0x7",
        "n=2 c=38 out_c=57 groups=19 in=5x6 kernel=4 stride=2", "c=2 out_c=2 in=3x120 kernel=2x33",
        "c=2 out_c=2 in=3x120 kernel=2x34", "c=2 out_c=3 in=9x30 kernel=3 padding=4x9",
        "n=9 c=5 out_c=9 in=1 kernel=5x4 stride=3 padding=1 output_padding=2"}) {
    for (const char* form : {"bias=true", "layout=nhwc", "dtype=bf16 layout=nhwc"})
      cases.push_back(random_case(conv_problem(std::string(layer) + " " + form)));
  }
  expect_cases(cases);
}

TEST_P(conv_on_cpu, an_infinite_weight_reaches_only_the_outputs_that_use_it) {
  const Problem problem = conv_problem("c=1 out_c=1 in=2x2 kernel=2");
  EXPECT_EQ(
      std::get<Values>(launch(device(), problem, conv_blueprint(""), {{1, 2, 3, 4}, {1, 1, 1, INFINITY}})),
      (Values{1, 3, 2, 4, INFINITY, INFINITY, 3, INFINITY, INFINITY}));
}

const DeviceChoice cpu{"cpu", [] { return open_device("cpu"); }};

INSTANTIATE_TEST_SUITE_P(host, conv_on_cpu, ::testing::Values(cpu));
INSTANTIATE_TEST_SUITE_P(host, conv_on,
                         ::testing::Values(cpu, DeviceChoice{"planes_of_32", emulate<nvidia_limits>},
                                           DeviceChoice{"planes_of_64", emulate<amd_limits>}));

}  // namespace
}  // namespace tilesweep::testing
