#include <csignal>
#include <fstream>

#include "fixture.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::test {
namespace {

// The `rows` above 100 are the faults of faulty/operation.hpp.
using isolation = SweepTest;

const std::string outcomes = "SELECT DISTINCT rows, status FROM resize_results WHERE rows > 1 ORDER BY rows";

pid_t worker_of(pid_t supervisor) {
  pid_t worker = 0;
  std::ifstream("/proc/" + std::to_string(supervisor) + "/task/" + std::to_string(supervisor) +
                "/children") >>
      worker;
  return worker;
}

/// The third field of /proc/PID/stat, and 'Z' where there is no such process.
char state_of(pid_t process) {
  std::string pid;
  std::string name;
  char state = 'Z';
  std::ifstream("/proc/" + std::to_string(process) + "/stat") >> pid >> name >> state;
  return state;
}

TEST_F(isolation, each_fault_is_charged_to_its_own_blueprint_and_the_sweep_goes_on) {
  write_grid(2, "[2, 101, 3, 103, 104, 4, 105, 106, 5]");
  const Finished finished = sweep();
  ASSERT_THAT(finished, Exits(0));
  EXPECT_THAT(rows(outcomes), ElementsAre("2,ok", "3,ok", "4,ok", "5,ok", "101,crashed", "103,compile_error",
                                          "104,wrong", "105,crashed", "106,compile_error"));
  EXPECT_EQ(count("resize_results WHERE rows > 1"), 18);
  EXPECT_EQ(count("resize_results WHERE is_winner AND rows < 100"), 2);
  EXPECT_EQ(count("resize_results WHERE rows = 101 AND message LIKE '%signal 11%'"), 2);
  EXPECT_EQ(count("resize_results WHERE rows = 105 AND message LIKE '%illegal memory access%'"), 2);
  EXPECT_THAT(finished.out, HasSubstr("crashed: 4"));
}

TEST_F(isolation, a_failure_fails_the_sweep_only_with_check_and_a_refusal_never_does) {
  write_grid(2, "[2, 104]");
  const Finished finished = sweep();
  EXPECT_THAT(finished, Exits(0));
  EXPECT_THAT(finished.err, HasSubstr("2 results are failures"));
  EXPECT_THAT(sweep({"--resume", "--check"}), Exits(1));
  write_grid(1, "2\nresidence = ['in_place', 'smem']");
  EXPECT_THAT(sweep({"--check"}), Exits(0));
}

TEST_F(isolation, a_hang_is_a_timeout) {
  write_grid(1, "[2, 102, 3]");
  ASSERT_THAT(sweep({"--timeout", "1s"}), Exits(0));
  EXPECT_THAT(rows(outcomes), ElementsAre("2,ok", "3,ok", "102,timeout"));
  EXPECT_EQ(count("winners"), 1);
}

TEST_F(isolation, a_crash_that_does_not_recur_is_charged_to_nobody) {
  write_grid(2, "[2, 107, 3]");
  ASSERT_THAT(sweep({}, {"FAULTY_MARKER=" + folder / "marker"}), Exits(0));
  EXPECT_TRUE(std::filesystem::exists(folder / "marker"));
  expect_one_whole_run(2, 3);
}

TEST_F(isolation, a_problem_whose_reference_crashes_fails_alone) {
  write_grid(1, "[2, 3]", "n = [1, 13, 2]");
  ASSERT_THAT(sweep(), Exits(0));
  EXPECT_THAT(rows("SELECT DISTINCT n, status FROM resize_results ORDER BY n"),
              ElementsAre("1,ok", "2,ok", "13,crashed"));
}

TEST_F(isolation, a_problem_too_large_for_the_device_is_refused) {
  write_grid(1, "[2, 3]", "n = [1000000000, 1]");
  ASSERT_THAT(sweep(), Exits(0));
  EXPECT_THAT(rows("SELECT DISTINCT n, status FROM resize_results ORDER BY n"),
              ElementsAre("1,ok", "1000000000,refused"));
}

TEST_F(isolation, a_worker_ends_with_its_supervisor_even_while_it_is_stopped) {
  write_grid(1, "102");
  Process supervisor(command());
  ASSERT_TRUE(eventually([&] { return count("parts") == 1; }));
  const pid_t worker = worker_of(supervisor.pid());
  ASSERT_GT(worker, 0);
  kill(worker, SIGSTOP);
  kill(supervisor.pid(), SIGKILL);
  EXPECT_TRUE(eventually([&] { return state_of(worker) == 'Z'; }));
}

TEST_F(isolation, the_problems_of_a_card_that_is_lost_go_to_its_twin) {
  write_grid(12, "[2, 3]");
  Process supervisor(command({"--device", "alpha/lost", "--device", "alpha/1"}),
                     {slowly[0], "FAULTY_MARKER=" + folder / "marker"});
  ASSERT_TRUE(eventually([&] { return count("parts") == 2; }));
  folder.write("marker", "");
  const pid_t worker = worker_of(supervisor.pid());
  ASSERT_GT(worker, 0);
  kill(worker, SIGKILL);
  const Finished finished = supervisor.wait();
  ASSERT_THAT(finished, Exits(0));
  EXPECT_THAT(finished.err, HasSubstr("cannot use alpha/lost: the card has fallen off the bus"));
  expect_one_whole_run(12, 2);
}

TEST_F(isolation, losing_the_only_card_leaves_the_run_incomplete) {
  write_grid(3, "[2, 107]");
  EXPECT_THAT(sweep({"--device", "alpha/lost"}, {"FAULTY_MARKER=" + folder / "marker"}), Exits(3));
  EXPECT_THAT(rows("SELECT complete FROM runs"), ElementsAre("0"));
  EXPECT_EQ(count("results WHERE status <> 'ok'"), 0);
}

TEST_F(isolation, the_shipped_binary_has_no_faults) {
  EXPECT_THAT(read_file(binary()), HasSubstr("FAULTY_"));
  EXPECT_EQ(read_file(tilesweep_path()).find("FAULTY_"), std::string::npos);
}

using isolation_gpu = SweepTest;

TEST_F(isolation_gpu, a_sweep_survives_a_kernel_that_traps_and_one_that_overruns) {
  if (run_tilesweep({"select", "resize c=1 in=4 out=4 mode=nearest", "--device", "cuda:0"}).exit_code != 0)
    GTEST_SKIP() << "no NVIDIA GPU";
  write_grid(1, "[2, 108, 3, 109, 5]");
  ASSERT_THAT(sweep({"--device", "cuda:0", "--timeout", "1.5s"}), Exits(0));
  EXPECT_THAT(rows(outcomes), ElementsAre("2,ok", "3,ok", "5,ok", "108,crashed", "109,timeout"));
  EXPECT_EQ(count("winners"), 1);
}

}  // namespace
}  // namespace tilesweep::test
