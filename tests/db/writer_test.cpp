#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

struct Writer : DatabaseTest {
  void open() {
    writer.emplace(file, sweep.spec, sweep.options);
    part = writer->add_part(sweep.part);
  }
  void resume() {
    writer.reset();
    sweep.options.resume = true;
    open();
  }
  std::ptrdiff_t files() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  const Problem problem = MadeUpSweep::problem(0);
  std::optional<db::Writer> writer;
  db::PartId part = 0;
};

/// Holds the lock that a long query holds.
struct LongQuery {
  explicit LongQuery(const std::string& file) : connection(db::open_to_read(file)) { rows.next(); }
  std::unique_ptr<db::Connection> connection;
  db::Rows rows = connection->query("SELECT * FROM runs");
};

TEST_F(Writer, records_a_run_in_one_file_with_a_rollback_journal) {
  sweep.record(file);
  EXPECT_EQ(rows("SELECT * FROM pragma_journal_mode"), "delete");
  EXPECT_EQ(rows("SELECT * FROM pragma_foreign_key_check"), "");
  EXPECT_EQ(rows("SELECT complete, shards, problems, results, failures FROM run_summaries"), "1,1/1,4,24,0");
  EXPECT_EQ(files(), 1);
}

TEST_F(Writer, a_finalist_replaces_its_first_result_and_beats_a_luckier_loser) {
  open();
  db::Result lucky = sweep.result(0, 0);
  lucky.measurement.finalist = false;
  writer->append(part, problem, {lucky, sweep.result(5, 1)});
  writer->append(part, problem, {sweep.result(0, 1)});
  writer->finish(part, problem, {});
  writer->close(true);
  EXPECT_EQ(rows("SELECT time_us, is_winner FROM results ORDER BY 1"), "10,0|11,1");
}

TEST_F(Writer, an_alias_shares_the_last_outcome_of_its_original_and_does_not_win) {
  open();
  db::Result alias = sweep.result(5, 0);
  alias.alias_of = MadeUpSweep::blueprint(1);
  writer->append(part, problem, {alias, sweep.result(0, 1)});
  writer->finish(part, problem, {.table = alias.blueprint});
  writer->close(true);
  EXPECT_EQ(rows("SELECT blueprint, table_us FROM winners"), MadeUpSweep::blueprint(1) + ",11");
}

TEST_F(Writer, what_is_not_ok_never_wins) {
  sweep.status = [](int problem, int blueprint) {
    return problem > 0 || blueprint < 2 ? Status::wrong : Status::ok;
  };
  sweep.record(file);
  EXPECT_EQ(rows("SELECT time_us, throughput_us, table_us FROM winners"), "12,12,");
}

TEST_F(Writer, a_resumed_run_knows_what_was_measured) {
  open();
  writer->append(part, problem, {sweep.result(0, 0)});
  writer->finish(part, problem, {});
  writer->append(part, MadeUpSweep::problem(1), {sweep.result(1, 2)});
  sweep.part.card_uuid = "another card";
  sweep.spec.hardware.memory_bytes += 4096;
  resume();
  EXPECT_TRUE(writer->resumed());
  EXPECT_TRUE(writer->is_finished(problem));
  EXPECT_FALSE(writer->is_finished(MadeUpSweep::problem(1)));
  const std::vector<db::Result> measured = writer->measured(MadeUpSweep::problem(1));
  ASSERT_EQ(measured.size(), 1);
  EXPECT_EQ(measured[0].measurement.samples_ns, std::vector<std::int64_t>(11, 13200));
  EXPECT_EQ(measured[0].sensors.power_w, 312.5);
  EXPECT_EQ(rows("SELECT count(*), (SELECT count(*) FROM parts) FROM runs"), "1,2");
}

TEST_F(Writer, resume_says_what_changed_and_leaves_the_file_alone) {
  sweep.complete = false;
  sweep.record(file);
  const std::string before = read_file(file);
  sweep.options.resume = true;
  const auto expect_refusal = [&](const std::string& reason, auto alter) {
    MadeUpSweep changed = sweep;
    alter(changed.spec);
    EXPECT_THAT([&] { changed.record(file); }, refuses(reason));
  };
  expect_refusal("kernel source of resize (kernel1, then new)",
                 [](auto& s) { s.kernel_hashes["resize"] = "new"; });
  expect_refusal("compiler", [](auto& spec) { spec.compiler = "new"; });
  expect_refusal("device model (Model A, then B)", [](auto& spec) { spec.hardware.model = "B"; });
  expect_refusal("timing settings", [](auto& spec) { spec.timing = "samples=5"; });
  expect_refusal("cache mode", [](auto& spec) { spec.cache = CacheMode::warm; });
  expect_refusal("grid", [](auto& spec) { spec.grid_hash = "new"; });
  EXPECT_TRUE(read_file(file) == before);
}

TEST_F(Writer, resume_finds_its_own_run_among_others_or_starts_one) {
  sweep.options.resume = true;
  sweep.complete = false;
  EXPECT_EQ(sweep.record(file), 1);
  MadeUpSweep other = sweep;
  other.spec.hardware.model = "Model B";
  other.options.resume = false;
  EXPECT_EQ(other.record(file), 2);
  sweep.complete = true;
  EXPECT_EQ(sweep.record(file), 1);
  EXPECT_EQ(sweep.record(file), 1);
  sweep.spec.label = "next night";
  EXPECT_EQ(sweep.record(file), 3);
}

TEST_F(Writer, a_run_has_one_writer_at_a_time) {
  open();
  sweep.options.resume = true;
  EXPECT_THAT([&] { sweep.record(file); }, refuses("another sweep is writing this run"));
}

TEST_F(Writer, rows_are_committed_without_being_asked) {
  open();
  writer->append(part, problem, {sweep.result(0, 0)});
  while (rows("SELECT count(*) FROM results") != "1")
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(rows("SELECT complete, problems, results FROM run_summaries"), "0,0,1");
}

TEST_F(Writer, close_outwaits_a_long_query) {
  std::optional<LongQuery> query;
  sweep.options.on_wait = [&] { query.reset(); };
  open();
  query.emplace(file);
  writer->append(part, problem, {sweep.result(0, 0)});
  writer->close(true);
  EXPECT_FALSE(query);
  EXPECT_EQ(rows("SELECT complete, results FROM run_summaries"), "1,1");
}

TEST_F(Writer, rows_of_a_sweep_that_ends_during_a_long_query_come_back_on_resume) {
  open();
  {
    const LongQuery query(file);
    writer->append(part, problem, {sweep.result(0, 0), sweep.result(0, 1)});
    writer->finish(part, problem, MadeUpSweep::picks());
    writer.reset();
    EXPECT_EQ(rows("SELECT count(*) FROM results"), "0");
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.path() != file) std::ofstream(entry.path(), std::ios::app) << R"({"part":1,"cut short)";
  }
  resume();
  EXPECT_TRUE(writer->is_finished(problem));
  EXPECT_EQ(rows("SELECT time_us, table_us, power_w FROM winners"), "10,11,312.5");
  writer.reset();
  EXPECT_EQ(files(), 1);
}

TEST_F(Writer, a_full_disk_is_reported_and_the_run_can_be_resumed) {
  sweep.problems = 300;
  const auto record_on_a_small_disk = [&] {
    const rlimit limit{160 << 10, 160 << 10};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
      sweep.record(file);
    } catch (const std::runtime_error&) {
      _exit(3);
    }
  };
  EXPECT_EXIT(record_on_a_small_disk(), testing::ExitedWithCode(3), "");
  EXPECT_EQ(rows("SELECT complete FROM runs"), "0");
  sweep.options.resume = true;
  sweep.record(file);
  EXPECT_EQ(rows("SELECT complete, results FROM run_summaries"), "1,1800");
}

TEST_F(Writer, a_reader_recovers_a_commit_that_was_killed) {
  sweep.problems = 100;
  sweep.record(file);
  EXPECT_EXIT(
      {
        const auto connection = db::open_to_write(file, {});
        connection->run_script("PRAGMA cache_size = 1; BEGIN; UPDATE measurements SET time_us = 1");
        std::raise(SIGKILL);
      },
      testing::KilledBySignal(SIGKILL), "");
  ASSERT_TRUE(std::filesystem::exists(file + "-journal"));
  EXPECT_EQ(rows("SELECT min(time_us) FROM results"), "10");
}

TEST_F(Writer, several_runs_are_written_to_one_new_file_at_once) {
  {
    std::vector<std::jthread> threads;
    for (const char* model : {"A", "B", "C"}) {
      sweep.spec.hardware.model = model;
      threads.emplace_back([this, own = sweep]() mutable { own.record(file); });
    }
  }
  EXPECT_EQ(rows("SELECT device, results FROM run_summaries WHERE complete ORDER BY 1"), "A,24|B,24|C,24");
}

}  // namespace
}  // namespace tilesweep::test
