#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli_support/run_command.hpp"

namespace tilesweep::test {
namespace {

using ::testing::HasSubstr;

const std::string problem = "resize c=3 in=8x8 scale=2 mode=bilinear";

TEST(cost, prints_the_traffic_and_the_work) {
  const auto cost = nlohmann::json::parse(run_tilesweep({"cost", problem, "--json"}).out);
  EXPECT_EQ(cost["read_bytes"], 3 * 8 * 8 * 4);
  EXPECT_EQ(cost["written_bytes"], 3 * 16 * 16 * 4);
  EXPECT_EQ(cost["bytes"], 3840);
  EXPECT_EQ(cost["compute_ops"], 3 * 16 * 16 * 28);
}

TEST(cost, problem_is_one_argument_or_separate_words) {
  const Finished words = run_tilesweep({"cost", "resize", "c=3", "in=8x8", "scale=2", "mode=bilinear"});
  EXPECT_THAT(words.out, HasSubstr("3840"));
  EXPECT_EQ(words.out, run_tilesweep({"cost", problem}).out);
}

TEST(cost, bad_problem_exits_with_2_and_names_the_cause) {
  for (const auto& [bad, cause] : {std::pair{"resize c=3 in=8 out=8 mdoe=nearest", "did you mean 'mode'"},
                                   {"resize c=0 in=8 out=8 mode=nearest", "c=0"},
                                   {"resize n=1000000 c=1000 in=60000000 out=8 mode=nearest", "overflows"},
                                   {"resise c=3", "did you mean 'resize'"}}) {
    const Finished cost = run_tilesweep({"cost", bad});
    EXPECT_EQ(cost.exit_code, 2) << cost;
    EXPECT_THAT(cost.err, HasSubstr(cause));
    EXPECT_EQ(cost.out, "");
  }
}

TEST(select, names_the_device_the_blueprint_and_its_source) {
  const auto forced = nlohmann::json::parse(
      run_tilesweep({"select", problem, "--device", "cpu", "--strategy", "planes=1 rows=3", "--json"}).out);
  EXPECT_EQ(forced["device"], "cpu");
  EXPECT_THAT(forced["blueprint"].get<std::string>(), HasSubstr("planes=1 rows=3"));
  EXPECT_EQ(forced["source"], "forced");
  EXPECT_THAT(run_tilesweep({"select", problem, "--device", "cpu", "--strategy", "latency"}).out,
              HasSubstr("source         latency"));
}

TEST(select, refused_blueprint_exits_with_2) {
  const Finished select =
      run_tilesweep({"select", problem, "--device", "cpu", "--strategy", "planes=100000"});
  EXPECT_EQ(select.exit_code, 2) << select;
  EXPECT_THAT(select.err, HasSubstr("100000 cores"));
}

}  // namespace
}  // namespace tilesweep::test
