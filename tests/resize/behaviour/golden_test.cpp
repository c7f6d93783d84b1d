#include "fixture.hpp"

namespace tilesweep::testing {
namespace {

TEST_P(resize_on, the_reference_agrees_with_the_golden_cases) {
  for (const char* operation : {"resize", "resize_backward"}) {
    for (const Case& golden : golden_cases(operation)) {
      if (golden.problem.tensors().output.dtype != Dtype::f32) continue;
      EXPECT_TRUE(
          matches(golden.problem, reference(device(), golden.problem, golden.inputs), golden.expected));
    }
  }
}

TEST_P(resize_on, forward_passes_the_golden_cases) {
  const std::vector<Case> cases = golden_cases("resize");
  ASSERT_EQ(cases.size(), 72 * 6);
  expect_cases(cases);
}

TEST_P(resize_on, backward_passes_the_golden_cases) {
  const std::vector<Case> cases = golden_cases("resize_backward");
  ASSERT_EQ(cases.size(), 48 * 6);
  expect_cases(cases);
}

}  // namespace
}  // namespace tilesweep::testing
