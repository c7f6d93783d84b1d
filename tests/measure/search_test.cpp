#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/search/guided.hpp"
#include "tilesweep/tuner/search/seeds.hpp"

namespace tilesweep {
namespace {

constexpr double failed = std::numeric_limits<double>::infinity();

struct Tile {
  std::int64_t x = 1, y = 1, z = 1;
  bool staged = false;

  static void fields(auto& self, auto&& key) {
    key("x", self.x);
    key("y", self.y);
    key("z", self.z);
    key("staged", self.staged);
  }
};

Blueprint tile(const Tile& value) { return Record::of(value); }

/// Least, at 10, for x=16 y=4 z=2 staged.
double bowl(const Tile& t) {
  const auto off = [](double value, double best) { return std::abs(std::log2(value / best)); };
  return 10 + off(t.x, 16) + 2 * off(t.y, 4) + off(t.z, 2) + (t.staged ? 0 : 3);
}

/// Searches 7 · 7 · 5 · 2 = 490 tiles to the end, and returns the times in the order of trying.
std::vector<double> search(const std::function<double(const Tile&)>& time_of,
                           const std::vector<Blueprint>& seeds = {}, double floor_us = 0) {
  std::vector<Blueprint> blueprints;
  blueprints.reserve(490);
  for (int i = 0; i < 490; ++i)
    blueprints.push_back(tile({1 << i % 7, 1 << i / 7 % 7, 1 << i / 49 % 5, i >= 245}));
  std::vector<Trial> space;
  space.reserve(blueprints.size());
  for (const Blueprint& blueprint : blueprints) space.push_back({{&blueprint, 1}});
  std::vector<double> times;
  for (std::vector<std::size_t> next; !(next = next_trials(space, seeds, floor_us)).empty();) {
    for (const std::size_t index : next) {
      EXPECT_FALSE(space[index].time_us) << "tried twice";
      space[index].time_us = times.emplace_back(time_of(blueprints[index].as<Tile>()));
    }
  }
  return times;
}

TEST(guided_search, finds_the_bottom_of_a_bowl_in_a_tenth_of_the_space) {
  const std::vector<double> times = search(bowl);
  EXPECT_EQ(times.size(), 49);
  EXPECT_EQ(std::ranges::min(times), 10);
}

TEST(guided_search, starts_at_the_blueprint_nearest_to_a_seed_that_is_not_in_the_space) {
  EXPECT_EQ(search(bowl, {tile({15, 4, 2, true})}).front(), 10);
}

TEST(guided_search, stops_where_the_floor_leaves_nothing_to_gain) {
  EXPECT_EQ(search(bowl, {tile({16, 4, 2, true})}, 20).size(), 1);
}

TEST(guided_search, goes_on_past_its_budget_until_something_works) {
  int calls = 0;
  EXPECT_EQ(std::ranges::min(search([&](const Tile&) { return ++calls <= 80 ? failed : 1; })), 1);
  EXPECT_LT(calls, 90);
  EXPECT_EQ(search([](const Tile&) { return failed; }).size(), 490);
}

TEST(seeds, are_the_distinct_winners_of_the_nearest_problems_of_the_same_operation) {
  const auto won = [](const std::string& problem, std::int64_t x) {
    return PastWinner{parse_problem(problem), tile({x})};
  };
  const std::vector history{won("resize c=64 in=16 out=8 mode=nearest layout=nhwc", 1),
                            won("resize_backward c=3 in=256 out=512 mode=bicubic", 2),
                            won("resize c=3 in=128 out=256 mode=bicubic", 3),
                            won("resize c=3 in=64 out=128 mode=bicubic", 3),
                            won("resize c=3 in=240 out=480 mode=bicubic", 4)};
  EXPECT_THAT(nearest_winners(parse_problem("resize c=3 in=256 out=512 mode=bicubic"), history),
              ::testing::ElementsAre(tile({4}), tile({3}), tile({1})));
}

}  // namespace
}  // namespace tilesweep
