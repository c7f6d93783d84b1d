#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli_support/run_command.hpp"

namespace tilesweep::test {
namespace {

using ::testing::HasSubstr;

Finished bench(const std::string& problem, const std::string& strategy) {
  return run_tilesweep({"bench", problem, "--device", "cpu", "--strategy", strategy, "--json"});
}

TEST(bench, prints_a_time_a_rate_and_a_share_of_the_floor_that_agree) {
  const Finished run = bench("resize c=4 in=128 out=256 mode=bilinear", "planes=1");
  ASSERT_EQ(run.exit_code, 0) << run;
  const auto facts = nlohmann::json::parse(run.out);
  const double time_us = facts.at("time_us"), floor_us = facts.at("floor_us");
  EXPECT_THAT(facts.at("blueprint").get<std::string>(), HasSubstr("planes=1 "));
  EXPECT_EQ(facts.at("cache"), "cold");
  EXPECT_GT(floor_us, 0);
  EXPECT_NEAR(facts.at("gb_s"), 4 * 4 * (128 * 128 + 256 * 256) / time_us / 1e3, 0.01);
  EXPECT_NEAR(facts.at("efficiency"), floor_us / time_us, 0.002);
}

TEST(bench, a_refused_blueprint_or_problem_is_bad_input) {
  EXPECT_EQ(bench("resize c=4 in=128 out=256 mode=bilinear", "residence=smem").exit_code, 2);
  const Finished huge = bench("resize n=4000 c=64 in=2048 out=2048 mode=nearest", "table");
  EXPECT_EQ(huge.exit_code, 2);
  EXPECT_THAT(huge.err, HasSubstr("bytes of memory"));
}

}  // namespace
}  // namespace tilesweep::test
