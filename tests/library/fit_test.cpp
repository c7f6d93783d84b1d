#include <random>
#include <set>

#include "fixtures.hpp"
#include "tilesweep/tuner/fit/booster.hpp"
#include "tilesweep/tuner/fit/mixtures.hpp"

namespace tilesweep::testing {
namespace {

TEST(booster, learns_a_choice_whose_effect_depends_on_another_column) {
  std::mt19937 random(1);
  Examples examples{.width = 3};
  for (int i = 0; i < 2000; ++i) {
    const auto size = static_cast<float>(random() % 100);
    const auto choice = static_cast<float>(random() % 2);
    examples.values.insert(examples.values.end(), {size, choice, static_cast<float>(random() % 1000)});
    examples.targets.push_back(2 + choice * (size < 50 ? 1.F : -0.5F));
    examples.weights.push_back(1);
  }
  const std::vector<float> unseen{20, 0, 7, 20, 1, 7, 80, 0, 7, 80, 1, 7};
  EXPECT_THAT(Booster(examples, 1000).predict(unseen),
              ::testing::Pointwise(::testing::FloatNear(0.05), std::vector<float>{2, 3, 2, 1.5}));
}

TEST(booster, without_examples_estimates_nothing_but_zero) {
  EXPECT_EQ(Booster({.width = 2}, 10).predict(std::vector<float>{1, 2}), std::vector<float>{0});
}

TEST(mixtures, are_new_problems_like_the_swept_ones) {
  std::vector<Problem> swept;
  for (int i = 1; i <= 20; ++i) swept.push_back(upsample(i, 8 * i));
  std::vector<Slowdowns::Row> rows;
  rows.reserve(swept.size());
  for (const Problem& problem : swept) rows.push_back({&problem, with_rows(1)});
  const std::vector<Problem> mixed = mix_problems(rows_of(rows), 20);
  EXPECT_GT(std::set(mixed.begin(), mixed.end()).size(), 200U);
  std::size_t doubling = 0;
  for (const Problem& problem : mixed) {
    EXPECT_GE(problem.work().bytes(), swept.front().work().bytes());
    EXPECT_LE(problem.work().bytes(), swept.back().work().bytes());
    doubling += problem.as<ResizeProblem>().out.w == 2 * problem.as<ResizeProblem>().in.w ? 1 : 0;
  }
  EXPECT_GT(doubling, mixed.size() * 3 / 4);
  EXPECT_LT(doubling, mixed.size());
}

}  // namespace
}  // namespace tilesweep::testing
