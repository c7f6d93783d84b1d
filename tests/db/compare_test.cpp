#include <algorithm>

#include "tilesweep/db/compare/compare.hpp"

#include <nlohmann/json.hpp>

#include "db/fixture.hpp"
#include "tilesweep/db/compare/significance.hpp"

namespace tilesweep::test {
namespace {

using db::Verdict;

struct Compare : DatabaseTest {
  /// Records `sweep`, and compares it with run 1.
  db::Comparison judge_next() {
    const std::string run = std::to_string(sweep.record(file));
    return db::compare(db::Reader(file), "1", run).at(0);
  }
  static std::int64_t regressions(const db::Comparison& comparison, const std::string& subject) {
    return std::count_if(comparison.findings.begin(), comparison.findings.end(), [&](const db::Finding& one) {
      return one.verdict == Verdict::regression && one.subject == subject;
    });
  }
  void record_a_thousand_noisy_problems() {
    sweep.problems = 1000;
    sweep.blueprints = 2;
    sweep.sample_noise = 0.005;
    sweep.result_noise = 0.003;
    sweep.record(file);
  }
};

TEST(Significance, student_s_tail_matches_the_tables) {
  EXPECT_NEAR(db::student_tail(6.314, 1), 0.05, 1e-5);
  EXPECT_NEAR(db::student_tail(4.303, 2), 0.025, 1e-5);
  EXPECT_NEAR(db::student_tail(4.032, 5), 0.005, 1e-5);
  EXPECT_NEAR(db::student_tail(3.930, 12), 0.001, 1e-6);
  EXPECT_NEAR(db::student_tail(-3.930, 12), 0.999, 1e-6);
}

TEST(Significance, yuen_s_test_agrees_with_scipy) {
  const std::vector<std::int64_t> slow{1050, 1031, 1082, 1013, 1054, 1100, 1040};
  const std::vector<std::int64_t> fast{1000, 1021, 1002, 993, 1034, 1005, 9000};
  // ttest_ind(log(slow), log(fast), equal_var=False, trim=0.2) gives this t, on 7.41 degrees of freedom.
  EXPECT_NEAR(db::slower_p_value(slow, fast, 1), db::student_tail(2.686877, 7), 1e-7);
}

TEST(Significance, the_bar_rises_with_the_number_of_tests) {
  const std::vector<double> p_values{0.5, 0.0015, 0.0009};
  EXPECT_EQ(db::discovery_threshold(p_values, 10, 0.01), 0.0015);
  EXPECT_EQ(db::discovery_threshold(p_values, 100, 0.01), -1);
}

TEST(Significance, a_stray_sample_neither_makes_nor_hides_a_difference) {
  const std::vector<std::int64_t> usual{1000, 1001, 1002, 1003, 1004, 1005, 9000};
  EXPECT_LT(db::slower_p_value(std::vector<std::int64_t>{1050, 1051, 1052, 1053, 1054}, usual, 1), 1e-5);
  EXPECT_GT(db::slower_p_value(usual, std::vector<std::int64_t>{1001, 1002, 1003, 1004, 1005}, 1), 0.3);
}

TEST_F(Compare, noise_is_no_finding_and_ten_slowdowns_in_a_thousand_are) {
  record_a_thousand_noisy_problems();
  EXPECT_THAT(judge_next().findings, testing::IsEmpty());
  sweep.slowdown = [](int problem, int) { return problem % 100 == 7 ? 1.05 : 1; };
  const db::Comparison comparison = judge_next();
  EXPECT_EQ(regressions(comparison, "winner"), 10);
  EXPECT_EQ(comparison.findings.size(), 20);
}

TEST_F(Compare, a_slowdown_of_everything_or_of_the_table_alone_is_found) {
  record_a_thousand_noisy_problems();
  sweep.slowdown = [](int, int) { return 1.05; };
  EXPECT_EQ(regressions(judge_next(), "winner"), 1000);
  sweep.slowdown = [](int, int blueprint) { return blueprint == 1 ? 1.05 : 1; };
  const db::Comparison comparison = judge_next();
  EXPECT_EQ(regressions(comparison, "table"), 1000);
  EXPECT_EQ(regressions(comparison, "winner"), 0);
}

TEST_F(Compare, scattered_samples_pass_the_minimum_effect_but_not_the_test) {
  sweep.problems = 500;
  sweep.blueprints = 2;
  sweep.sample_noise = 0.08;
  sweep.record(file);
  EXPECT_THAT(judge_next().findings, testing::IsEmpty());
}

TEST_F(Compare, slower_ceilings_excuse_as_much_and_faster_ones_accuse_nothing) {
  sweep.record(file);
  sweep.part.ceilings = {2 * 1.1, 2000 / 1.1, 1000 / 1.1};
  sweep.slowdown = [](int problem, int) { return problem == 0 ? 1.16 : 1.1; };
  const db::Comparison comparison = judge_next();
  EXPECT_NEAR(comparison.drift, 1.1, 1e-9);
  EXPECT_EQ(regressions(comparison, "winner"), 1);
  sweep.part.ceilings = {1, 4000, 2000};
  sweep.slowdown = [](int, int) { return 1; };
  EXPECT_THAT(judge_next().findings, testing::IsEmpty());
}

TEST_F(Compare, a_wild_measurement_of_the_ceilings_hides_nothing) {
  sweep.record(file);
  sweep.part.ceilings.write_gb_s /= 50;
  sweep.slowdown = [](int, int) { return 1.05; };
  EXPECT_EQ(regressions(judge_next(), "winner"), 4);
}

TEST_F(Compare, new_failures_and_missing_problems_fail_and_old_failures_do_not) {
  sweep.status = [](int, int blueprint) { return blueprint == 5 ? Status::wrong : Status::ok; };
  sweep.record(file);
  EXPECT_TRUE(judge_next().passed());
  sweep.problems = 3;
  sweep.status = [](int problem, int blueprint) {
    if (problem == 0 || (problem == 1 && blueprint == 1)) return Status::refused;
    return problem == 2 && blueprint == 4 ? Status::crashed : Status::ok;
  };
  std::string found;
  for (const db::Finding& one : judge_next().findings) {
    found += (one.verdict == Verdict::missing ? "missing " : "") + one.subject + ";";
  }
  EXPECT_EQ(found, "winner;table;table;blueprint;missing problem;");
}

TEST_F(Compare, a_regression_says_whether_the_earlier_winner_was_tried_again) {
  sweep.slowdown = [](int, int blueprint) { return blueprint == 5 ? 0.5 : 1; };
  sweep.record(file);
  sweep.slowdown = [](int, int) { return 1; };
  const std::string change = MadeUpSweep::blueprint(0) + ", was " + MadeUpSweep::blueprint(5);
  EXPECT_EQ(judge_next().findings.at(0).detail, change);
  sweep.blueprints = 5;
  EXPECT_EQ(judge_next().findings.at(0).detail, change + " (not tried again)");
}

TEST_F(Compare, labels_pair_their_runs_by_model) {
  const auto record = [&](const char* label, const char* model, double factor) {
    sweep.spec.label = label;
    sweep.spec.hardware.model = model;
    sweep.slowdown = [factor](int, int) { return factor; };
    sweep.record(file);
  };
  record("old", "A", 1);
  record("old", "B", 0.5);
  record("new", "B", 0.5);
  EXPECT_THAT(run({"compare", "old", "new"}).out, testing::ContainsRegex("missing +device +A"));
  EXPECT_EQ(run({"compare", "old", "3"}).exit_code, 0);
  record("new", "A", 0.9);
  const Finished gains = run({"compare", "old", "new", "--format", "json"});
  EXPECT_EQ(gains.exit_code, 0);
  const auto findings = nlohmann::json::parse(gains.out);
  ASSERT_EQ(findings.size(), 8);
  EXPECT_EQ(findings[0]["verdict"], "gain");
  EXPECT_EQ(findings[0]["device"], "A");
  EXPECT_NEAR(findings[0]["change_percent"].get<double>(), -10, 1e-9);
  EXPECT_EQ(run({"compare", "new", "old"}).exit_code, 1);
  EXPECT_EQ(run({"compare", "new", "old", "--min-effect", "20"}).exit_code, 0);
}

TEST_F(Compare, a_label_whose_latest_sweep_died_does_not_pass_on_an_older_one) {
  sweep.record(file);
  sweep.complete = false;
  sweep.problems = 1;
  sweep.record(file);
  EXPECT_EQ(db::compare(db::Reader(file), "1", "night").at(0).count(Verdict::missing), 3);
}

TEST_F(Compare, cache_modes_are_never_mixed) {
  sweep.record(file);
  sweep.spec.cache = CacheMode::warm;
  EXPECT_THAT([&] { judge_next(); }, refuses("warm cache"));
}

}  // namespace
}  // namespace tilesweep::test
