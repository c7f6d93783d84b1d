#include "tilesweep/cost_model/resize.hpp"

#include <gmock/gmock.h>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Problem resize(std::string_view text) { return {ResizeProblem::type(), split_words(text)}; }

TEST(resize_text, fills_defaults_and_spells_values_canonically) {
  EXPECT_EQ(resize("mode=BiCubic  c=3\tin=8 out=4X6").text(),
            "resize n=1 c=3 in=8x8 out=4x6 mode=bicubic align_corners=false dtype=f32 layout=nchw");
}

TEST(resize_text, equals_the_typed_problem) {
  const ResizeProblem typed{.n = 2, .c = 3, .in = {5, 6}, .out = {7, 8}, .dtype = Dtype::bf16};
  EXPECT_TRUE(Problem(typed) == resize("n=2 c=3 in=5x6 out=7x8 mode=bilinear dtype=bf16"));
  EXPECT_THAT(
      [] {
        Problem(ResizeProblem{.c = 1, .in = {1, 1}});
      },
      ThrowsMessage<InputError>(HasSubstr("out=0x0 is not allowed")));
}

TEST(resize_text, scale_rounds_down_in_decimal_arithmetic) {
  EXPECT_EQ(resize("c=1 in=100x7 scale=0.29 mode=nearest").as<ResizeProblem>().out, (Extent{29, 2}));
  EXPECT_EQ(resize("c=1 in=5 scale=2x1.5 mode=nearest").as<ResizeProblem>().out, (Extent{10, 7}));
}

TEST(resize_text, errors_name_the_key_the_value_and_what_is_allowed) {
  const std::pair<const char*, const char*> cases[] = {
      {"c=1 in=8 out=8 mdoe=nearest", "mdoe=nearest: unknown key 'mdoe'; did you mean 'mode'?"},
      {"c=1 in=8 scael=2 mode=nearest", "did you mean 'scale'?"},
      {"c=1 in=8 out=8 mode=area", "mode=area is not allowed: mode must be one of nearest, nearest_exact"},
      {"c=0 in=8 out=8 mode=nearest", "c=0 is not allowed: c must be an integer from 1"},
      {"c=1 in=8x out=8 mode=nearest", "in=8x is not allowed"},
      {"c=1 in=8 out=99999999999999999999 mode=nearest", "each from 1 to 67108864"},
      {"c=1 in=8 out=8", "mode is missing"},
      {"c=1 c=2", "c is given twice"},
      {"c 1", "'c' is not of the form key=value"},
      {"c=1 in=8 out=8 scale=2 mode=nearest", "out or scale, not both"},
      {"c=1 in=8 scale=0.1 mode=nearest", "it gives out=0x0"},
      {"c=1 in=8 scale=-2 mode=nearest", "scale=-2 is not allowed"},
      {"n=1000000 c=1000 in=60000000 out=1 mode=nearest", "overflows"},
      {"c=2000 in=1x1000000 out=1 mode=nearest layout=nhwc", "a row has 2000000000 elements"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { resize(entry.first); }, ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
}

TEST(resize_work, counts_the_reference_filter) {
  for (const auto& [mode, ops] :
       {std::pair{"nearest", 4}, {"bilinear", 28}, {"bicubic", 128}, {"lanczos3", 626}}) {
    EXPECT_EQ(resize(std::string("n=2 c=3 in=9 out=5x7 mode=") + mode).work().compute_ops, 6 * 35 * ops);
  }
}

TEST(resize_work, a_sparse_downsample_reads_only_its_taps_but_whole_sectors) {
  const Work work = resize("c=3 in=1000x1000 out=10x20 mode=bilinear dtype=f16").work();
  EXPECT_EQ(work.read_bytes, 3 * 20 * 40 * 2);
  EXPECT_EQ(work.written_bytes, 3 * 10 * 20 * 2);
  EXPECT_EQ(work.sector_bytes, 3 * 20 * 20 * 34 + work.written_bytes);
}

TEST(resize_work, backward_reads_the_gradient_and_writes_every_input) {
  const Work work =
      Problem(ResizeBackwardProblem::type(), split_words("c=3 in=100 out=10 mode=nearest")).work();
  EXPECT_EQ(work.read_bytes, 1200);
  EXPECT_EQ(work.written_bytes, 120000);
  EXPECT_EQ(work.compute_ops, 300);
}

TEST(floor, counts_arithmetic_only_where_it_is_a_bound) {
  const Ceilings ceilings{.launch_us = 2, .read_gb_s = 1000, .write_gb_s = 500, .matrix_gop_s = {10, 0, 0}};
  Work work{.compute_ops = 1'000'000, .read_bytes = 3'000'000, .written_bytes = 1'000'000};
  EXPECT_DOUBLE_EQ(floor_us(work, ceilings), 7);
  work.bound_by_matrix_rate = true;
  EXPECT_DOUBLE_EQ(floor_us(work, ceilings), 100);
}

TEST(floor, of_f32_allows_for_products_split_over_the_matrix_units) {
  const Ceilings ceilings{.read_gb_s = 1, .write_gb_s = 1, .matrix_gop_s = {10, 120, 120}};
  EXPECT_DOUBLE_EQ(floor_us({.compute_ops = 1'000'000, .bound_by_matrix_rate = true}, ceilings), 50);
}

}  // namespace
}  // namespace tilesweep
