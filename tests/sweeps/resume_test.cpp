#include <csignal>
#include <random>

#include "fixture.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/db/query.hpp"

namespace tilesweep::test {
namespace {

class resume : public SweepTest {
 protected:
  /// Starts a sweep, and signals it once it has recorded a winner.
  Finished interrupt(int signal) {
    const int before = std::max(count("winners"), 0);
    Process process(command({"--resume"}), {"FAULTY_DELAY_US=2000"});
    EXPECT_TRUE(eventually([&] { return count("winners") > before; }));
    kill(process.pid(), signal);
    return process.wait();
  }
};

TEST_F(resume, twenty_kills_at_random_moments_lose_nothing_that_was_recorded) {
  write_grid(120, "[2, 3, 4, 5]");
  const std::string winners = "SELECT problem, blueprint, samples FROM winners";
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  Strings recorded;
  for (int kills = 0; kills < 20; ++kills) {
    Process process(command({"--resume"}), slowly);
    // From before the database exists to after its first commits.
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % (kills < 5 ? 200 : 1000)));
    kill(process.pid(), SIGKILL);
    ASSERT_THAT(process.wait(), Exits(128 + SIGKILL));
    if (count("winners") <= 0) continue;
    EXPECT_THAT(rows(winners), testing::IsSupersetOf(recorded));
    recorded = rows(winners);
  }
  ASSERT_THAT(sweep({"--resume"}), Exits(0));
  expect_one_whole_run(120, 4);
  EXPECT_THAT(rows(winners), testing::IsSupersetOf(recorded));
  EXPECT_THAT(rows("SELECT * FROM pragma_integrity_check"), ElementsAre("ok"));
}

TEST_F(resume, continues_inside_a_problem) {
  write_grid(1, "[2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]");
  {
    const Process killed(command(), {"FAULTY_DELAY_US=30000"});
    ASSERT_TRUE(eventually([&] { return count("results") > 0; }));
  }
  ASSERT_EQ(count("winners"), 0);
  const std::string slow = "results WHERE time_us >= 30000";
  const int before = count(slow);
  ASSERT_THAT(sweep({"--resume"}), Exits(0));
  expect_one_whole_run(1, 24);
  EXPECT_EQ(count(slow), before);
}

TEST_F(resume, interrupt_and_terminate_stop_cleanly) {
  write_grid(40, "[2, 3]");
  for (const int signal : {SIGINT, SIGTERM}) {
    const Finished finished = interrupt(signal);
    EXPECT_THAT(finished, Exits(3));
    EXPECT_THAT(finished.err, HasSubstr("--resume continues"));
    EXPECT_THAT(finished.out, HasSubstr("incomplete"));
    EXPECT_EQ(count("latest_winners"), 0);
  }
  ASSERT_THAT(sweep({"--resume", "--device", "alpha/another_card"}), Exits(0));
  expect_one_whole_run(40, 2);
  EXPECT_EQ(count("(SELECT DISTINCT card_uuid FROM parts)"), 2);
}

TEST_F(resume, refuses_and_says_what_changed) {
  write_grid(40, "[2, 3]");
  interrupt(SIGTERM);
  const int before = count("results");
  const auto expect_refusal = [&](const Finished& finished, const char* reason) {
    EXPECT_THAT(finished, Exits(2));
    EXPECT_THAT(finished.err, HasSubstr(reason));
  };
  expect_refusal(sweep({"--resume"}, {"FAULTY_COMPILER=newer"}), "compiler");
  expect_refusal(sweep({"--resume", "--device", "beta/0"}), "device model");
  expect_refusal(sweep({"--resume", "--search", "guided"}), "search");
  write_grid(41, "[2, 3]");
  expect_refusal(sweep({"--resume"}), "grid");
  EXPECT_EQ(count("results"), before);
}

TEST_F(resume, a_finished_run_is_left_as_it_is) {
  write_grid(2, "[2, 3]");
  ASSERT_THAT(sweep(), Exits(0));
  const Strings before = rows("SELECT * FROM results");
  ASSERT_THAT(sweep({"--resume"}), Exits(0));
  EXPECT_EQ(rows("SELECT * FROM results"), before);
}

TEST_F(resume, continues_after_the_disk_was_full) {
  write_grid(100, "[2, 3, 4, 5]");
  Strings limited = command();
  limited.insert(limited.begin(), {"prlimit", "--fsize=160000"});
  EXPECT_THAT(Process(limited).wait(), Exits(3));
  EXPECT_THAT(rows("SELECT complete FROM runs"), ElementsAre("0"));
  ASSERT_THAT(sweep({"--resume"}), Exits(0));
  expect_one_whole_run(100, 4);
}

/// A stream that calls a function as it is first written to.
struct Hook : std::streambuf {
  std::function<void()> call;
  int overflow(int character) override {
    if (call) std::exchange(call, {})();
    return character;
  }
};

TEST_F(resume, a_long_query_neither_stops_the_sweep_nor_loses_rows) {
  write_grid(25, "[2, 3]");
  const std::string log = folder / "log";
  Strings logged = command();
  logged.insert(logged.begin(), {"sh", "-c", R"(exec "$@" 2>"$0")", log});
  Process process(logged, slowly);
  ASSERT_TRUE(eventually([&] { return count("winners") > 0; }));

  // The query stays open from its first row until the sweep has nothing left to do but wait for it.
  Hook hook;
  hook.call = [&] {
    EXPECT_TRUE(eventually([&] { return read_file(log).find("waiting for another") != std::string::npos; }));
  };
  std::ostream out(&hook);
  const db::Reader reader(database);
  db::print_query(reader, "SELECT * FROM results", db::Format::json, out);
  ASSERT_THAT(process.wait(), Exits(0));
  expect_one_whole_run(25, 2);
}

}  // namespace
}  // namespace tilesweep::test
