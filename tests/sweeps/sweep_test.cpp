#include "fixture.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::test {
namespace {

using sweeping = SweepTest;

TEST_F(sweeping, the_shipped_binary_records_and_sums_up_a_grid_on_the_cpu) {
  write_grid(2, "[2, 3]\nresidence = ['in_place', 'smem']");
  const Finished finished =
      run_tilesweep({"sweep", "--device", "cpu", grid, "--db", database, "--label", "it's"});
  ASSERT_THAT(finished, Exits(0));
  EXPECT_THAT(rows("SELECT DISTINCT label, complete, search, cache FROM results"),
              ElementsAre("it's,1,exhaustive,cold"));
  EXPECT_EQ(count("resize_results WHERE residence = 'smem' AND status = 'refused'"), 4);
  EXPECT_EQ(count("winners WHERE time_us <= min(throughput_us, latency_us, table_us) AND floor_us > 0"), 2);
  for (const char* part : {"c=2 in=16x16 out=12x12", "speed-up over throughput", "speed-up over latency",
                           "refused: 4", "a second"}) {
    EXPECT_THAT(finished.out, HasSubstr(part));
  }
  EXPECT_THAT(finished.err, HasSubstr("device cpu"));
  EXPECT_EQ(finished.err.find_first_of("\r\033"), std::string::npos);
}

TEST_F(sweeping, a_terminal_gets_a_bar) {
  write_grid(5, "2");
  const Finished finished =
      Process({"script", "-qec", R"("$BINARY" sweep "$GRID" --db "$DB" --device alpha/0)", "/dev/null"},
              {"BINARY=" + binary(), "GRID=" + grid, "DB=" + database, "TERM=xterm", "SHELL=/bin/sh",
               "FAULTY_DELAY_US=5000"})
          .wait();
  ASSERT_THAT(finished, Exits(0));
  EXPECT_THAT(finished.out, testing::ContainsRegex("\r +[0-9]+% \\[#+ *\\] [1-5]/5 problems"));
}

TEST_F(sweeping, bad_input_leaves_no_database) {
  write_grid(1, "2");
  const std::vector<Strings> mistakes{{"--device", "tpu:0"},
                                      {"--shard", "2/2"},
                                      {"--budget", "30"},
                                      {"--search", "lucky"},
                                      {"--search", "guided", "--history", folder / "missing.db"}};
  for (const Strings& options : mistakes) {
    const Finished finished = sweep(options);
    EXPECT_THAT(finished, Exits(2));
    EXPECT_THAT(finished.err, HasSubstr(options.back()));
  }
  write_grid(1, "0");
  EXPECT_THAT(sweep(), Exits(2));
  EXPECT_FALSE(std::filesystem::exists(database));
}

TEST_F(sweeping, a_dry_run_counts_and_records_nothing) {
  write_grid(5, "[2, 3, 4]");
  const Finished finished = sweep({"--dry-run"});
  ASSERT_THAT(finished, Exits(0));
  EXPECT_THAT(finished.out, HasSubstr("5 problems, 15 measurements"));
  EXPECT_THAT(finished.out, HasSubstr("estimated duration"));
  EXPECT_FALSE(std::filesystem::exists(database));
}

TEST_F(sweeping, identical_cards_share_a_run_and_another_model_has_its_own) {
  write_grid(8, "[2, 3]");
  ASSERT_THAT(sweep({"--resume", "--device", "alpha/0", "--device", "beta/0", "--device", "alpha/1",
                     "--device", "beta/0"}),
              Exits(0));
  EXPECT_THAT(rows("SELECT run, device, complete, count(*), count(DISTINCT part) FROM winners GROUP BY run"),
              ElementsAre("1,alpha,1,8,2", "2,beta,1,8,1"));
  EXPECT_EQ(count("(SELECT DISTINCT run, problem, part FROM results)"), 16);
}

TEST_F(sweeping, merged_shards_are_the_whole_grid) {
  write_grid(7, "[2, 3]");
  const std::string merged = database;
  for (const std::string index : {"2", "0", "1"}) {
    database = folder / (index + ".db");
    ASSERT_THAT(sweep({"--shard", index + "/3"}), Exits(0));
    EXPECT_THAT(run_tilesweep({"merge", database, "--db", merged, "--require-complete"}),
                Exits(index == "1" ? 0 : 1));
  }
  database = merged;
  expect_one_whole_run(7, 2);
}

TEST_F(sweeping, a_list_longer_than_one_task_is_measured_whole) {
  write_grid(1, "[2, 3]\nresidence = 'smem'\ncols = " + list_to(2500) +
                    "\n[[blueprints.resize]]\nplanes = 1\nrows = 7");
  ASSERT_THAT(sweep(), Exits(0));
  EXPECT_THAT(rows("SELECT status, count(*) FROM resize_results WHERE rows > 1 GROUP BY status"),
              ElementsAre("ok,1", "refused,5000"));
  EXPECT_EQ(count("winners"), 1);
}

TEST_F(sweeping, a_budget_covers_every_problem_of_a_grid_that_would_take_an_hour) {
  write_grid(6, list_to(100) + "\ncols = " + list_to(1000));
  const Finished finished = sweep({"--budget", "3s"}, slowly);
  ASSERT_THAT(finished, Exits(0));
  EXPECT_EQ(count("latest_winners WHERE throughput_us > 0"), 6);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("6 of 6 finished"), HasSubstr("at least 6 problems short")));
}

TEST_F(sweeping, a_short_budget_keeps_the_earlier_winner_while_the_grid_has_it) {
  const Strings environment{"FAULTY_DELAY_US=5000", "FAULTY_PROMPT_ROWS=77"};
  write_grid(2, "77\ncols = 8");
  ASSERT_THAT(sweep({}, environment), Exits(0));
  // One among 14,000, of which the budget allows a few dozen.
  write_grid(2, list_to(70) + "\ncols = " + list_to(200) +
                    "\n[[blueprints.resize]]\nplanes = 1\nrows = 77\ncols = 8");
  ASSERT_THAT(sweep({"--budget", "3s"}, environment), Exits(0));
  EXPECT_THAT(rows("SELECT rows FROM resize_results WHERE run = 2 AND is_winner"), ElementsAre("77", "77"));

  write_grid(2, "2");
  const Finished finished = sweep({"--budget", "1m"}, environment);
  ASSERT_THAT(finished, Exits(0));
  EXPECT_EQ(count("resize_results WHERE run = 3 AND rows = 77"), 0);
  EXPECT_THAT(finished.out, Not(HasSubstr("budget")));
}

TEST_F(sweeping, a_budget_that_cannot_cover_the_grid_says_so) {
  write_grid(1000, "2");
  const Finished finished = sweep({"--budget", "1s"}, slowly);
  EXPECT_THAT(finished, Exits(3));
  EXPECT_THAT(finished.err, HasSubstr("the budget is too short"));
  EXPECT_EQ(count("runs WHERE complete"), 0);
}

TEST_F(sweeping, a_guided_search_measures_a_part_that_includes_the_winner_in_its_history) {
  const Strings environment{"FAULTY_DELAY_US=300", "FAULTY_PROMPT_ROWS=77"};
  write_grid(1, "77", "n = 2");
  ASSERT_THAT(sweep({"--device", "beta/0"}, environment), Exits(0));
  const std::string history = std::exchange(database, folder / "guided.db");
  const std::string history_before = read_file(history);

  write_grid(1, list_to(100));
  ASSERT_THAT(sweep({"--search", "guided", "--history", history}, environment), Exits(0));
  EXPECT_THAT(rows("SELECT rows, search FROM resize_results WHERE is_winner"), ElementsAre("77,guided"));
  EXPECT_LT(count("results"), 25);
  EXPECT_EQ(read_file(history), history_before);
}

TEST_F(sweeping, the_nightly_script_fails_on_a_regression_until_it_is_accepted) {
  write_grid(2, "2");
  const std::string table = folder / "table.hpp";
  const auto nightly = [&](const Strings& arguments, const std::string& delay) {
    Strings words{"scripts/nightly.sh", arguments.at(0), folder.path()};
    words.insert(words.end(), arguments.begin() + 1, arguments.end());
    return Process(words, {"TILESWEEP=" + binary(), "FAULTY_DELAY_US=" + delay}).wait();
  };
  const Strings run{"run", grid, "--device", "alpha/0"};
  ASSERT_THAT(nightly(run, "1000"), Exits(0));
  const std::string first_table = read_file(table);
  EXPECT_THAT(nightly(run, "8000"), Exits(1));
  EXPECT_THAT(nightly(run, "8000"), Exits(1));
  EXPECT_EQ(read_file(table), first_table);
  EXPECT_TRUE(std::filesystem::exists(folder / "report.html"));

  EXPECT_THAT(nightly({"accept", "9"}, "0"), Exits(2));
  EXPECT_THAT(nightly({"check", "3"}, "0"), Exits(1));
  EXPECT_THAT(nightly({"accept", "3"}, "0"), Exits(0));
  EXPECT_THAT(nightly({"run", grid, "--device", "alpha/0", "--device", "beta/0"}, "4000"), Exits(0));
  EXPECT_THAT(read_file(table), HasSubstr("beta"));
  EXPECT_THAT(read_file(folder / "baselines.txt"), testing::MatchesRegex("3 alpha [^\n]*\n5 beta [^\n]*\n"));
}

}  // namespace
}  // namespace tilesweep::test
