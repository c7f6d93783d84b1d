#include <gmock/gmock.h>

#include <random>

#include "support/emulator.hpp"
#include "tilesweep/kernels/resize/geometry.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::resize {
namespace {

using ::testing::HasSubstr;

Blueprint blueprint_of(std::string_view text) { return {schema_of<ResizeBlueprint>(), split_words(text)}; }

std::string refusal(const Problem& problem, const Blueprint& blueprint, const Hardware& hardware) {
  const auto recipe = operation_of(problem).resolve(problem, blueprint, hardware, {});
  return recipe.index() == 0 ? "" : std::get<Refusal>(recipe).reason;
}

Geometry geometry_of(std::string_view problem, std::string_view blueprint,
                     Alignment alignment = Alignment::vector) {
  const Job job(parse_problem(problem).as<ResizeProblem>(), Direction::forward);
  return std::get<Geometry>(
      lay_out(job, blueprint_of(blueprint).as<ResizeBlueprint>(), testing::nvidia_limits(), alignment));
}

Hardware cpu_with(int cores) { return {.max_units = cores}; }

TEST(resize_blueprint, each_zero_has_its_own_error) {
  for (const std::string key : {"planes", "rows", "cols", "channel_block"}) {
    EXPECT_THAT([&] { blueprint_of(key + "=0"); },
                ::testing::ThrowsMessage<InputError>(HasSubstr(key + "=0 is not allowed")));
  }
}

TEST(resize_blueprint, what_the_device_cannot_run_is_refused_with_both_figures) {
  const Problem problem = parse_problem("resize c=1 in=941 out=10 mode=bicubic");
  EXPECT_THAT(refusal(problem, blueprint_of("residence=smem rows=8"), testing::amd_limits()),
              ::testing::MatchesRegex("needs [0-9]{7} bytes of shared memory; 65536 are available"));
  EXPECT_EQ(refusal(problem, blueprint_of("planes=32"), testing::amd_limits()),
            "needs 2048 units in a cube; 1024 are available");
  EXPECT_THAT(refusal(problem, blueprint_of("residence=smem"), cpu_with(4)), HasSubstr("a CPU has 0 bytes"));
}

TEST(resize_blueprint, the_five_keys_shape_the_launch) {
  const char* problem = "resize n=2 c=6 in=50x500 out=100x1000 mode=bilinear layout=nhwc";
  const Geometry plain = geometry_of(problem, "planes=2 rows=5 cols=3 channel_block=4");
  EXPECT_EQ(plain.shape.units, 64);
  EXPECT_EQ(plain.params.row_blocks.value, 20);
  EXPECT_EQ(plain.config.runs, 3);
  EXPECT_EQ(plain.config.lanes, 4);
  EXPECT_TRUE(plain.config.overhang);
  EXPECT_GT(geometry_of(problem, "planes=2 rows=5 cols=3 channel_block=4 residence=smem").shape.shared_bytes,
            plain.shape.shared_bytes + 1000);
}

TEST(resize_blueprint, accesses_are_16_bytes_wherever_alignment_allows) {
  const char* rgb = "resize c=3 in=8 out=16 mode=bilinear dtype=f16 layout=nhwc";
  EXPECT_EQ(geometry_of(rgb, "").config.store_width, 8);
  EXPECT_EQ(geometry_of(rgb, "", Alignment::element).config.store_width, 1);
  EXPECT_EQ(geometry_of("resize c=3 in=8 out=10 mode=bilinear dtype=f16 layout=nhwc", "").config.store_width,
            2);
  EXPECT_EQ(geometry_of("resize c=12 in=7 out=9 mode=bicubic layout=nhwc", "").config.load_width, 4);
}

TEST(resize_blueprint, many_channels_of_a_small_image_spread_over_units) {
  const Problem problem = parse_problem("resize c=1152 in=16 out=6 mode=bicubic");
  const LaunchShape shape =
      geometry_of(problem.text(),
                  resolve_intent(Intent::throughput, problem, testing::nvidia_limits()).text())
          .shape;
  EXPECT_GE(shape.cubes_x * shape.units, 1152 * 36 / 2);
}

TEST(resize_blueprint, no_ratio_makes_a_unit_hold_a_vast_window) {
  for (std::int64_t wide = 100; wide < 30000; wide += wide / 3) {
    for (const Direction direction : {Direction::forward, Direction::backward}) {
      for (const auto& [in, out] :
           {std::pair<std::int64_t, std::int64_t>{wide, 100}, {100, wide}, {wide / 100 * 96, 96}}) {
        const Job job({1, 1, {8, in}, {8, out}, ResizeMode::bicubic, false, Dtype::f16}, direction);
        const auto shaped = shape_unit(job, {.rows = 8, .window = Window::shared}, Alignment::vector);
        const auto& config = std::get<Config>(shaped);
        EXPECT_LE(config.run_blocks * config.pixels * config.pixel_weights,
                  direction == Direction::forward ? 272 : 160)
            << in << " to " << out;
        EXPECT_LE(config.window, 128) << in << " to " << out;
      }
    }
  }
}

TEST(resize_blueprint, a_named_schedule_that_would_spill_is_refused) {
  const Problem problem = parse_problem("resize_backward c=1 in=50 out=330 mode=lanczos3");
  EXPECT_THAT(refusal(problem, blueprint_of("schedule=direct vector_bytes=4"), testing::nvidia_limits()),
              HasSubstr("registers for this schedule; 255 are available"));
  EXPECT_EQ(refusal(problem, blueprint_of("schedule=walk vector_bytes=4"), testing::nvidia_limits()), "");
}

TEST(resize_blueprint, a_shared_window_takes_whole_pixels_only_of_few_channels) {
  EXPECT_EQ(geometry_of("resize c=3 in=8 out=16 mode=bicubic layout=nhwc", "window=shared").config.lanes, 3);
  EXPECT_EQ(geometry_of("resize c=31 in=8 out=16 mode=bicubic layout=nhwc", "window=shared").config.lanes, 1);
}

TEST(resize_blueprint, blocks_of_rows_are_even) {
  const char* problem = "resize c=1 in=64 out=37 mode=bicubic";
  EXPECT_EQ(geometry_of(problem, "rows=32").params.rows, 19);
  EXPECT_EQ(geometry_of(problem, "rows=32 window=cube").params.rows, 20);
}

TEST(resize_blueprint, a_pool_loads_vectors_with_one_kernel_for_any_odd_channels_and_ratio) {
  const Config first =
      geometry_of("resize c=3 in=96 out=35 mode=bicubic layout=nhwc", "window=cube rows=8").config;
  const Config second =
      geometry_of("resize c=19 in=80 out=57 mode=bicubic layout=nhwc", "window=cube rows=8").config;
  EXPECT_EQ(first.load_width, 4);
  EXPECT_EQ(config_words(first), config_words(second));
}

TEST(resize_blueprint, a_pool_that_cannot_hold_one_window_is_refused) {
  const Problem problem = parse_problem("resize_backward c=19 in=64 out=512 mode=lanczos3 layout=nhwc");
  EXPECT_EQ(refusal(problem, blueprint_of("window=cube planes=4"), testing::nvidia_limits()),
            "needs 915 elements of a row in the pool; 512 are available");
  EXPECT_EQ(refusal(problem, blueprint_of("window=cube planes=8"), testing::nvidia_limits()), "");
}

TEST(resize_blueprint, flat_stores_whole_vectors_across_odd_rows) {
  const char* problem = "resize c=3 in=20 out=31 mode=nearest dtype=f16";
  EXPECT_EQ(geometry_of(problem, "schedule=direct").config.store_width, 1);
  EXPECT_EQ(geometry_of(problem, "schedule=flat").config.store_width, 8);
}

TEST(resize_blueprint, flat_and_bulk_say_what_they_cannot_do) {
  const auto why = [](const char* problem, const char* blueprint) {
    return refusal(parse_problem(problem), blueprint_of(blueprint), testing::nvidia_limits());
  };
  EXPECT_THAT(why("resize c=3 in=20 out=31 mode=bilinear", "schedule=flat"), HasSubstr("nearest modes"));
  EXPECT_THAT(why("resize_backward c=3 in=20 out=31 mode=nearest", "schedule=flat"), HasSubstr("forward"));
  EXPECT_THAT(why("resize c=2 in=20 out=32768 mode=nearest", "schedule=flat"),
              HasSubstr("needs 2147483648 elements"));
  EXPECT_THAT(why("resize c=1023 in=20 out=32 mode=bilinear layout=nhwc", "bulk=true channel_block=1"),
              HasSubstr("whole pixels"));
}

TEST(resize_intents, follow_the_documented_rule) {
  const auto five_keys = [](Intent intent, const char* text, const Hardware& hardware) {
    Words words = resolve_intent(intent, parse_problem(text), hardware).words();
    words.resize(5);
    return join_words(words);
  };
  const Hardware gpu = testing::nvidia_limits();
  const char* photo = "resize c=3 in=2048 scale=2 mode=bicubic";
  EXPECT_EQ(five_keys(Intent::throughput, photo, gpu),
            "residence=in_place planes=8 rows=2 cols=1 channel_block=auto");
  EXPECT_EQ(five_keys(Intent::latency, photo, gpu),
            "residence=smem planes=4 rows=2 cols=1 channel_block=auto");
  EXPECT_EQ(five_keys(Intent::throughput, "resize c=3 in=2048 scale=2 mode=nearest", gpu),
            "residence=in_place planes=16 rows=1 cols=1 channel_block=auto");
  EXPECT_EQ(five_keys(Intent::throughput, "resize c=3 in=9 out=99 mode=bilinear", gpu),
            "residence=in_place planes=2 rows=1 cols=1 channel_block=auto");
  EXPECT_EQ(five_keys(Intent::latency, photo, cpu_with(12)),
            "residence=in_place planes=8 rows=2 cols=2 channel_block=auto");
}

TEST(resize_intents, are_always_launchable) {
  std::mt19937_64 random(1);
  const auto spread = [&](int bits) {
    return static_cast<std::int64_t>(1 + random() % (1U << (random() % bits)));
  };
  Hardware small = testing::amd_limits();
  small.shared_bytes = 1024;
  for (int trial = 0; trial < 2000; ++trial) {
    const ResizeProblem typed{spread(6),
                              spread(12),
                              {spread(14), spread(16)},
                              {spread(14), spread(16)},
                              static_cast<ResizeMode>(random() % 5),
                              random() % 2 == 0,
                              static_cast<Dtype>(random() % 3),
                              static_cast<Layout>(random() % 2)};
    const Problem problem = trial % 2 == 0 ? Problem(typed) : Problem(ResizeBackwardProblem{typed});
    if (problem.work().written_bytes > std::int64_t{1} << 37) continue;
    for (const Hardware& hardware : {testing::nvidia_limits(), small, cpu_with(3)}) {
      for (const Intent intent : {Intent::throughput, Intent::latency}) {
        ASSERT_EQ(refusal(problem, resolve_intent(intent, problem, hardware), hardware), "")
            << problem.text();
      }
    }
  }
}

}  // namespace
}  // namespace tilesweep::resize
