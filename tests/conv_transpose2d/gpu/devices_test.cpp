#include "../behaviour/fixture.hpp"
#include "tilesweep/tuner/measure/verify.hpp"

namespace tilesweep::testing {
namespace {

INSTANTIATE_TEST_SUITE_P(gpu, conv_on, ::testing::Values(DeviceChoice{"gpu", first_gpu}));

TEST(conv_gpu, every_algorithm_writes_more_than_two_to_the_31_outputs) {
  const std::shared_ptr<Device> gpu = first_gpu();
  if (!gpu || gpu->hardware().memory_bytes < std::int64_t{36} << 30)
    GTEST_SKIP() << "needs a GPU with 36 GiB";
  Verifier verifier(*gpu);
  for (const char* words : {"n=33 in=512 layout=nchw", "n=1 in=2900 layout=nhwc"}) {
    const Problem problem = conv_problem(std::string("c=8 out_c=64 kernel=2 stride=2 dtype=f16 ") + words);
    ASSERT_GT(problem.tensors().output.elements(), std::int64_t{1} << 31);
    verifier.set_problem(operation_of(problem), problem, Alignment::vector);
    for (const char* text : {"algorithm=direct", "algorithm=direct phases=none", "algorithm=gemm_col2im",
                             "algorithm=implicit_gemm"}) {
      if (lacks_blas_for(*gpu, conv_blueprint(text))) continue;
      const auto recipe =
          std::get<0>(operation_of(problem).resolve(problem, conv_blueprint(text), gpu->hardware(), {}));
      const auto launcher = std::get<0>(recipe->load(*gpu));
      EXPECT_EQ(verifier.check(*launcher, recipe->workspace_bytes()), std::nullopt) << words << " " << text;
    }
  }
}

}  // namespace
}  // namespace tilesweep::testing
