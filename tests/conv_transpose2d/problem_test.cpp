#include <gmock/gmock.h>

#include "behaviour/fixture.hpp"

namespace tilesweep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(conv_problem, an_invalid_problem_is_refused_with_its_key) {
  for (const auto& [words, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"c=6 out_c=4 in=2 kernel=2 groups=3", "groups=3 is not allowed"},
           {"c=4 out_c=6 in=2 kernel=2 groups=3", "groups=3 is not allowed"},
           {"c=1 out_c=1 in=0x2 kernel=2", "in=0x2 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2x0", "kernel=2x0 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2 stride=0", "stride=0 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2 dilation=1x0", "dilation=1x0 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2 padding=-1", "padding=-1 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2 stride=2 output_padding=1x2", "output_padding=1x2 is not allowed"},
           {"c=1 out_c=1 in=2 kernel=2 stride=2 padding=2",
            "padding=2x2 is not allowed: the output is empty"},
           {"c=1 out_c=1 in=60000000 kernel=2 stride=60000000", "each must be at most 67108864"},
           {"c=40000 out_c=40000 in=1 kernel=1", "a weight of 1600000000 elements"},
           {"c=1 in=2 kernel=2", "out_c"}}) {
    const std::string& text = words;
    EXPECT_THAT([&] { conv_problem(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(conv_problem, output_padding_may_reach_the_dilation) {
  const Problem problem =
      conv_problem("c=1 out_c=1 in=3x4 kernel=2 stride=1x2 dilation=3x1 output_padding=2x1 padding=1x0");
  EXPECT_EQ(problem.as<ConvTranspose2dProblem>().out(), (Extent{6, 9}));
}

TEST(conv_problem, costs_every_tensor_once_and_two_operations_for_each_product) {
  const Work work =
      conv_problem("n=2 c=6 out_c=4 groups=2 in=5x7 kernel=3x2 stride=2 bias=true dtype=f16").work();
  EXPECT_EQ(work.read_bytes, (2 * 6 * 5 * 7 + 6 * 2 * 3 * 2 + 4) * 2);
  EXPECT_EQ(work.written_bytes, 2 * 4 * 11 * 14 * 2);
  EXPECT_EQ(work.compute_ops, 2 * 2 * 5 * 7 * 6 * 2 * 3 * 2);
  EXPECT_DOUBLE_EQ(floor_us(work, {.read_gb_s = 1e3, .write_gb_s = 1e3, .matrix_gop_s = {0, 1, 0}}), 10.08);
}

}  // namespace
}  // namespace tilesweep::testing
