#include <rapidcheck.h>

#include <cmath>
#include <numeric>

#include "fixture.hpp"

namespace tilesweep::testing {
namespace {

std::int64_t between(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}
std::int64_t one_of(std::vector<std::int64_t> values) { return *rc::gen::elementOf(std::move(values)); }

/// Half of the axes have a simple ratio, which the kernels treat apart.
std::pair<std::int64_t, std::int64_t> draw_axis(std::int64_t most) {
  if (between(0, 1) == 0) return {between(1, most), between(1, most)};
  const std::int64_t periods = between(1, most / 4);
  return {periods * one_of({1, 1, 2, 3, 4}), periods * one_of({1, 2, 2, 3, 4, 8})};
}

ResizeProblem draw_problem() {
  const std::int64_t c = one_of({1, 1, 2, 3, 3, 4, 5, 8, 12, 19, 32, 160});
  const auto [in_h, out_h] = draw_axis(16);
  const auto [in_w, out_w] = draw_axis(c <= 3 ? one_of({32, 300}) : c < 100 ? 24 : 8);
  return {between(1, 2),
          c,
          {in_h, in_w},
          {out_h, out_w},
          static_cast<ResizeMode>(between(0, 4)),
          between(0, 3) == 0,
          static_cast<Dtype>(between(0, 2)),
          static_cast<Layout>(between(0, 1))};
}

Problem either_way(const ResizeProblem& typed) {
  return between(0, 1) == 0 ? Problem(typed) : Problem(ResizeBackwardProblem{typed});
}

Blueprint draw_blueprint(bool cpu, bool copies) {
  ResizeBlueprint blueprint{.planes = between(1, cpu ? 2 : 3),
                            .rows = one_of({1, 2, 3, 8, 32}),
                            .cols = one_of({1, 1, 2, 3, 4}),
                            .channel_block = {one_of({0, 0, 0, 0, 1, 2, 3, 4, 8})}};
  if (cpu) return Record::of(blueprint);
  blueprint.residence = static_cast<Residence>(between(0, 1));
  blueprint.schedule = static_cast<Schedule>(one_of({0, 1, 1, 1, 2, 2, 3}));
  blueprint.window = static_cast<Window>(between(0, 2));
  if (copies && between(0, 2) == 0) blueprint.schedule = Schedule::flat;
  if (blueprint.window == Window::cube || blueprint.schedule == Schedule::flat)
    blueprint.residence = Residence::in_place;
  blueprint.vector_bytes = one_of({2, 4, 8, 16, 16});
  blueprint.exchange = between(0, 1) == 0;
  blueprint.ahead = {one_of({0, 0, 1, 3})};
  blueprint.prefetch = one_of({0, 3});
  blueprint.burst_mib = one_of({0, 1});
  blueprint.bulk = between(0, 2) == 0;
  return Record::of(blueprint);
}

Values launch_any(Device& device, const Problem& problem, const std::vector<Values>& inputs) {
  const Blueprint blueprint =
      draw_blueprint(device.hardware().is_cpu(), operation_of(problem).is_exact(problem));
  RC_LOG() << problem.text() << " with " << blueprint.text() << "\n";
  const auto alignment = between(0, 3) == 0 ? Alignment::element : Alignment::vector;
  const OrRefusal<Values> result = launch(device, problem, blueprint, inputs, {alignment});
  RC_PRE(result.index() == 0U);
  return std::get<Values>(result);
}

TEST_P(resize_on, any_blueprint_agrees_with_the_reference) {
  EXPECT_TRUE(rc::check([&] {
    const Problem problem = either_way(draw_problem());
    const std::vector<Values> inputs = random_inputs(problem, between(0, 1000));
    const auto verdict =
        matches(problem, launch_any(device(), problem, inputs), reference(device(), problem, inputs));
    if (!verdict) RC_FAIL(verdict.message());
  }));
}

TEST_P(resize_on, a_nan_or_infinity_reaches_only_the_windows_that_hold_it) {
  EXPECT_TRUE(rc::check([&] {
    const Problem problem = either_way(draw_problem());
    std::vector<Values> inputs = random_inputs(problem, 1);
    inputs[0][between(0, std::ssize(inputs[0]) - 1)] = between(0, 1) == 0 ? NAN : INFINITY;
    Values actual = launch_any(device(), problem, inputs);
    // The reference multiplies every tap of a window, so it is finite exactly where no window holds the
    // value.
    Values expected = reference(device(), problem, inputs);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (!std::isfinite(expected[i])) expected[i] = actual[i] = 0;
    }
    const auto verdict = matches(problem, actual, expected);
    if (!verdict) RC_FAIL(verdict.message());
  }));
}

TEST_P(resize_on, backward_is_the_adjoint_of_forward) {
  EXPECT_TRUE(rc::check([&] {
    ResizeProblem typed = draw_problem();
    typed.dtype = Dtype::f32;
    const Problem forward = typed;
    const Problem backward = ResizeBackwardProblem{typed};
    const Values x = random_inputs(forward, 1)[0];
    const Values g = random_inputs(backward, 2)[0];
    const auto dot = [](const Values& a, const Values& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const double difference =
        dot(launch_any(device(), forward, {x}), g) - dot(x, launch_any(device(), backward, {g}));
    RC_ASSERT(std::abs(difference) <= 1e-6 * std::sqrt(g.size()));
  }));
}

}  // namespace
}  // namespace tilesweep::testing
