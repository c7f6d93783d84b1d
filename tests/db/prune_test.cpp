#include "tilesweep/db/prune.hpp"

#include "db/fixture.hpp"
#include "tilesweep/db/compare/compare.hpp"

namespace tilesweep::test {
namespace {

struct Prune : DatabaseTest {
  Prune() {
    sweep.blueprints = 200;
    for (int night = 0; night < 3; ++night) sweep.record(file);
  }
  std::string sampled() const { return rows("SELECT count(samples) FROM results GROUP BY run"); }
};

TEST_F(Prune, drops_the_losers_samples_and_keeps_the_history_of_winners) {
  const std::string winners = rows("SELECT * FROM winners");
  const std::string times = rows("SELECT time_us FROM results");
  const auto size = std::filesystem::file_size(file);
  EXPECT_EQ(db::prune(file, {.keep = 1}).runs, 2);
  EXPECT_EQ(sampled(), "16|16|800");
  EXPECT_EQ(rows("SELECT * FROM winners"), winners);
  EXPECT_EQ(rows("SELECT time_us FROM results"), times);
  EXPECT_LT(std::filesystem::file_size(file), size);
  EXPECT_EQ(db::prune(file, {.keep = 1}).results, 0);

  sweep.slowdown = [](int, int) { return 1.1; };
  sweep.record(file);
  EXPECT_TRUE(db::compare(db::Reader(file), "1", "4").at(0).findings.at(0).p_value);
}

TEST_F(Prune, spares_young_runs_and_the_latest_complete_one) {
  change(file, "UPDATE runs SET started_at = '2001-01-0' || id || 'T00:00:00Z'");
  sweep.complete = false;
  sweep.record(file);
  EXPECT_EQ(run({"prune", "--older-than", "100000"}).exit_code, 0);
  EXPECT_EQ(sampled(), "800|800|800|800");
  EXPECT_EQ(run({"prune", "--older-than", "30"}).exit_code, 0);
  EXPECT_EQ(sampled(), "16|16|800|800");
}

TEST_F(Prune, must_be_told_what_is_old) {
  EXPECT_EQ(run({"prune"}).exit_code, 2);
  EXPECT_EQ(sampled(), "800|800|800");
}

}  // namespace
}  // namespace tilesweep::test
