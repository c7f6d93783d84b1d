#include "support/cases.hpp"
#include "tilesweep/tuner/measure/verify.hpp"

namespace tilesweep::testing {
namespace {

void expect_verified(const char* text) {
  const std::shared_ptr<Device> gpu = first_gpu();
  if (!gpu) GTEST_SKIP() << "no GPU";
  const Problem problem = parse_problem(text);
  const Tensors tensors = problem.tensors();
  if (tensors.output.elements() * 14 + tensors.inputs[0].bytes() > gpu->hardware().memory_bytes)
    GTEST_SKIP() << "too little memory";
  Verifier verifier(*gpu, operation_of(problem), problem);
  for (const Intent intent : {Intent::throughput, Intent::latency}) {
    const auto recipe = operation_of(problem).resolve(
        problem, resolve_intent(intent, problem, gpu->hardware()), gpu->hardware(), {});
    EXPECT_EQ(verifier.check(*std::get<0>(std::get<0>(recipe)->load(*gpu)), 0), std::nullopt);
  }
}

TEST(resize_gpu, more_than_2_to_the_32_outputs_are_all_written) {
  expect_verified("resize n=17 c=256 in=512 scale=2 mode=nearest dtype=bf16 layout=nhwc");
}

TEST(resize_gpu, more_than_2_to_the_32_gradients_are_all_read) {
  expect_verified("resize_backward n=17 c=256 in=512 scale=2 mode=bilinear dtype=bf16");
}

TEST(resize_gpu, half_a_million_small_images_hit_no_grid_limit) {
  expect_verified("resize n=2048 c=256 in=8 scale=2 mode=bilinear");
}

}  // namespace
}  // namespace tilesweep::testing
