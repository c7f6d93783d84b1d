#include <fmt/core.h>

#include <cmath>
#include <random>

#include "fixture.hpp"

namespace tilesweep::testing {
namespace {

TEST_P(conv_on, the_reference_agrees_with_the_golden_cases) {
  for (const Case& golden : golden_cases("conv_transpose2d")) {
    EXPECT_TRUE(matches(golden.problem, reference(device(), golden.problem, golden.inputs), golden.expected));
  }
}

TEST_P(conv_on, every_algorithm_passes_the_golden_cases) {
  const std::vector<Case> cases = golden_cases("conv_transpose2d");
  ASSERT_EQ(cases.size(), 30 * 6);
  expect_cases(cases);
}

class Dice {
 public:
  std::int64_t between(std::int64_t low, std::int64_t high) { return low + random_() % (high - low + 1); }
  std::int64_t one_of(std::vector<std::int64_t> values) { return values[random_() % values.size()]; }

  /// Half are layers as networks have them; the rest have any kernel, stride, dilation and paddings.
  Problem problem() {
    ConvTranspose2dProblem p{.n = between(1, 3),
                             .groups = one_of({1, 1, 1, 2, 3}),
                             .bias = between(0, 1) == 0,
                             .dtype = static_cast<Dtype>(between(0, 2)),
                             .layout = static_cast<Layout>(between(0, 1))};
    const bool depthwise = between(0, 7) == 0;
    if (depthwise) p.groups = one_of({5, 8, 12});
    p.c = p.groups * (depthwise ? 1 : one_of({1, 3, 8, 16, 21, p.groups == 1 ? 72 : 4}));
    p.out_c = p.groups * (depthwise ? 1 : one_of({1, 3, 8, 16, 19, p.groups == 1 ? 40 : 2}));
    const bool usual = between(0, 1) == 0;
    for (const auto axis : {&Extent::h, &Extent::w}) {
      p.in.*axis = one_of({1, 2, 4, 5, 7, 8, axis == &Extent::w ? 16 : 3});
      p.stride.*axis = usual ? 2 : between(1, 4);
      p.kernel.*axis = usual ? between(2, 4) : between(1, 5);
      p.dilation.*axis = usual ? 1 : between(1, 3);
      p.output_padding.*axis =
          usual ? p.kernel.*axis % 2 : between(0, std::max(p.stride.*axis, p.dilation.*axis) - 1);
      const std::int64_t unpadded = p.out().*axis;
      p.padding.*axis =
          usual ? (p.kernel.*axis - 1) / 2 : between(0, std::min<std::int64_t>((unpadded - 1) / 2, 6));
    }
    return p;
  }

  Blueprint blueprint(ConvAlgorithm algorithm) {
    const bool tiles = algorithm == ConvAlgorithm::implicit_gemm;
    const auto instruction = static_cast<ConvInstruction>(between(1, 3));
    return Record::of(
        ConvBlueprint{.algorithm = algorithm,
                      .planes = {instruction == ConvInstruction::wgmma && tiles ? 4 : between(1, 2)},
                      .rows = one_of({1, 1, 2, 3}),
                      .cols = {one_of({0, 1, 2, 3, 4, 8})},
                      .channel_block = {one_of({0, 0, 3, 4, 8, 16, 64})},
                      .tile_columns = {one_of({0, 32, 64})},
                      .phases = static_cast<ConvPhases>(between(0, 3)),
                      .instruction = instruction,
                      .depth = {one_of({0, 0, 16, 32})},
                      .stages = {between(2, 5)},
                      .batch = {between(0, 2)}});
  }

  /// For gemm_col2im, often too little workspace for one image.
  Conditions conditions(ConvAlgorithm algorithm) {
    Conditions conditions{between(0, 3) == 0 ? Alignment::element : Alignment::vector};
    if (algorithm == ConvAlgorithm::gemm_col2im) conditions.max_workspace_bytes = 1 << between(9, 18);
    return conditions;
  }

 private:
  std::mt19937 random_{1};
};

TEST_P(conv_on, any_blueprint_agrees_with_the_reference) {
  Dice dice;
  std::vector<Trial> trials;
  for (const auto algorithm :
       {ConvAlgorithm::direct, ConvAlgorithm::gemm_col2im, ConvAlgorithm::implicit_gemm}) {
    if (hardware().is_cpu() && algorithm != ConvAlgorithm::direct) continue;
    for (int left = algorithm == ConvAlgorithm::implicit_gemm ? 100 : 50; left > 0;) {
      const Problem problem = dice.problem();
      const Blueprint blueprint = dice.blueprint(algorithm);
      const Conditions conditions = dice.conditions(algorithm);
      if (!accepts(problem, blueprint, {Alignment::vector, conditions.max_workspace_bytes})) continue;
      trials.push_back({random_case(problem), blueprint, conditions});
      --left;
    }
  }
  expect_trials(trials);
}

TEST_P(conv_on, images_that_are_no_whole_number_of_vectors_are_right_across_their_borders) {
  std::vector<Trial> trials;
  for (const char* in : {"5x5", "3x9", "5x6", "7x7", "3x13", "11x13"}) {
    for (const char* window : {"kernel=2 stride=2", "kernel=4 stride=2 padding=1"}) {
      const Case data =
          random_case(conv_problem(fmt::format("n=6 c=48 out_c=4 groups=2 in={} {} dtype=f16", in, window)));
      if (!hardware().is_cpu()) trials.push_back({data, conv_blueprint("algorithm=implicit_gemm depth=16")});
    }
  }
  if (trials.empty()) GTEST_SKIP() << "a CPU has no implicit GEMM";
  expect_trials(trials);
}

TEST_P(conv_on, a_kernel_shorter_than_its_stride_leaves_the_bias_between_inputs) {
  expect_cases({{conv_problem("c=1 out_c=1 in=2x2 kernel=1 stride=2 bias=true"),
                 {{1, 2, 3, 4}, {2}, {10}},
                 {12, 10, 14, 10, 10, 10, 16, 10, 18}}});
}

TEST_P(conv_on, long_sums_of_one_sign_stay_in_tolerance) {
  std::vector<Case> cases;
  for (const auto& [dtype, channels] :
       {std::pair{"f32", 128}, {"f32", 2048}, {"f32", 20000}, {"f16", 2048}, {"f16", 20000}}) {
    const Problem problem =
        conv_problem(fmt::format("c={} out_c=2 in=1x2 kernel=1 dtype={}", channels, dtype));
    std::vector<Values> inputs = random_inputs(problem, 1);
    for (Values& values : inputs) {
      for (double& value : values) value = std::abs(value);
    }
    cases.push_back({problem, inputs, reference(device(), problem, inputs)});
  }
  expect_cases(cases);
}

TEST_P(conv_on, a_nan_or_infinite_input_reaches_exactly_the_outputs_that_use_it) {
  for (const char* words : {"dtype=f32", "dtype=f16 layout=nhwc"}) {
    const Problem problem =
        conv_problem(fmt::format("c=3 out_c=2 in=6 kernel=3 stride=2 padding=1 {}", words));
    std::vector<Values> inputs = random_inputs(problem, 1);
    inputs[0][7] = NAN;
    inputs[0][36 + 28] = INFINITY;
    const Values expected = reference(device(), problem, inputs);
    for (const Blueprint& blueprint : spread(problem)) {
      const auto actual = std::get<Values>(launch(device(), problem, blueprint, inputs));
      for (std::size_t i = 0; i < actual.size(); ++i) {
        const bool same = std::isnan(expected[i])
                              ? std::isnan(actual[i])
                              : actual[i] == expected[i] || std::abs(actual[i] - expected[i]) < 0.01;
        EXPECT_TRUE(same) << i << " is " << actual[i] << ", not " << expected[i] << ": " << blueprint.text();
      }
    }
  }
}

TEST_P(conv_on, both_intents_serve_kernels_and_strides_that_fit_no_tile) {
  std::vector<Trial> trials;
  for (const char* words :
       {"c=8 out_c=1 in=1x2 kernel=1x600 stride=1x500", "c=8 out_c=2 in=2x3 kernel=2 dilation=3x400",
        "n=5 c=32 out_c=24 in=1 kernel=4 dtype=f16", "c=16 out_c=2 in=2x300 kernel=1x200 padding=0x240"}) {
    const Case data = random_case(conv_problem(words));
    for (const Intent intent : {Intent::throughput, Intent::latency}) {
      trials.push_back({data, resolve_intent(intent, data.problem, hardware())});
    }
  }
  expect_trials(trials);
}

}  // namespace
}  // namespace tilesweep::testing
