// Kinds of input that have broken other libraries.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "fixture.hpp"

namespace tilesweep::testing {
namespace {

Values counting(std::int64_t count) {
  Values values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_P(resize_on, nearest_picks_its_pixel_in_exact_arithmetic) {
  for (const auto& [in, out] : {std::pair{214, 428}, {500, 480}, {26, 22}}) {
    Values expected(out);
    for (int o = 0; o < out; ++o) expected[o] = std::div(o * in, out).quot;
    expect_result(parse_problem(fmt::format("resize c=1 in=1x{} out=1x{} mode=nearest", in, out)),
                  counting(in), expected);
    expect_result(parse_problem(fmt::format("resize c=1 in={}x1 out={}x1 mode=nearest", in, out)),
                  counting(in), expected);
  }
}

TEST_P(resize_on, aligned_corners_on_a_height_of_one_stay_finite) {
  for (const char* mode : {"bilinear", "bicubic"}) {
    expect_result(parse_problem(fmt::format("resize c=1 in=1x2 out=1x3 align_corners=true mode={}", mode)),
                  {1, 3}, {1, 2, 3});
  }
}

TEST_P(resize_on, nearest_backward_counts_each_gradient_once) {
  expect_result(parse_problem("resize_backward c=1 in=1x21 out=1x42 mode=nearest dtype=bf16"), Values(42, 1),
                Values(21, 2));
  expect_result(parse_problem("resize_backward c=1 in=1x4101 out=1x8202 mode=nearest"), Values(8202, 1),
                Values(4101, 2));
}

TEST_P(resize_on, backward_sums_do_not_saturate_in_f16) {
  for (const std::string_view mode : resize_mode_names) {
    expect_result(parse_problem(fmt::format("resize_backward c=1 in=1 out=64 dtype=f16 mode={}", mode)),
                  Values(4096, 1), {4096});
  }
}

TEST_P(resize_on, very_long_backward_sums_stay_in_tolerance) {
  const float tenth = 0.1F;
  expect_result(parse_problem("resize_backward c=1 in=1 out=1x100000 mode=bilinear"), Values(100000, tenth),
                {1e5 * tenth});
  expect_result(parse_problem("resize_backward c=1 in=1 out=20000x1 mode=bilinear"), Values(20000, tenth),
                {2e4 * tenth});
}

TEST_P(resize_on, a_constant_f16_image_stays_constant) {
  for (const std::string_view mode : resize_mode_names) {
    const Problem problem = parse_problem(fmt::format("resize c=1 in=1 out=5 dtype=f16 mode={}", mode));
    for (const Blueprint& blueprint : spread(problem)) {
      EXPECT_EQ(std::get<Values>(launch(device(), problem, blueprint, {{1999}})), Values(25, 1999))
          << blueprint.text();
    }
  }
}

TEST_P(resize_on, coordinates_stay_exact_past_the_precision_of_f32) {
  if (emulated()) GTEST_SKIP() << "too large to emulate; see line_test.cpp";
  const int width = (1 << 22) + 4;
  Values input(width);
  for (int i = 0; i < width; ++i) input[i] = i % 2;
  const Problem problem = parse_problem(fmt::format("resize c=1 in=1x{} scale=1x2 mode=bilinear", width));
  const auto output = std::get<Values>(launch(device(), problem, spread(problem).front(), {input}));
  EXPECT_EQ(Values(output.end() - 4, output.end()), (Values{0.25, 0.25, 0.75, 1}));
}

TEST_P(resize_on, more_images_than_a_grid_axis_holds) {
  const Problem problem = parse_problem("resize n=70000 c=1 in=1 out=2 mode=nearest");
  Values expected;
  for (const double value : counting(70000)) expected.insert(expected.end(), 4, value);
  EXPECT_TRUE(
      matches(problem, launch(device(), problem, spread(problem).front(), {counting(70000)}), expected));
}

TEST_P(resize_on, a_steep_downsample_and_many_channels_are_right) {
  expect_reference(parse_problem("resize c=1 in=941 out=10 mode=bicubic"));
  expect_reference(parse_problem("resize c=1152 in=16 out=6 mode=bicubic layout=nhwc"));
}

TEST_P(resize_on, one_nan_spreads_over_its_windows_and_no_further) {
  const Problem problem = parse_problem("resize c=1 in=8 scale=2 mode=bilinear");
  Values input(64, 1);
  input[1 * 8 + 6] = NAN;
  for (const Blueprint& blueprint : spread(problem)) {
    const auto output = std::get<Values>(launch(device(), problem, blueprint, {input}));
    for (int i = 0; i < 256; ++i) {
      const bool held = i / 16 >= 1 && i / 16 <= 4 && i % 16 >= 11 && i % 16 <= 14;
      EXPECT_EQ(std::isnan(output[i]), held) << i << " " << blueprint.text();
    }
  }
}

TEST_P(resize_on, pointers_aligned_only_to_an_element_are_right) {
  for (const char* text : {"resize c=16 in=8 scale=2 mode=bicubic dtype=f16 layout=nhwc",
                           "resize c=2 in=16 scale=2 mode=nearest",
                           "resize_backward c=2 in=16 scale=2 mode=bilinear dtype=bf16"}) {
    expect_reference(parse_problem(text), Alignment::element);
  }
}

}  // namespace
}  // namespace tilesweep::testing
