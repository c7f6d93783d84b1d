#include "tilesweep/db/merge.hpp"

#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

struct Merge : DatabaseTest {
  Merge() {
    sweep.problems = 6;
    sweep.spec.shard_count = 3;
  }

  std::string shard(int number, const std::string& name = "shard") {
    std::string path = folder / (name + std::to_string(number) + ".db");
    sweep.options.shard = number;
    sweep.part.host = "node" + std::to_string(number);
    sweep.record(path);
    return path;
  }
  std::string summary() const {
    return rows("SELECT complete, shards, results FROM run_summaries ORDER BY run");
  }
};

TEST_F(Merge, shards_become_the_run_that_one_sweep_would_have_made) {
  sweep.status = [](int problem, int blueprint) {
    return problem == blueprint ? Status::crashed : Status::ok;
  };
  db::merge(file, {shard(2), shard(0), shard(1)});
  EXPECT_EQ(summary(), "1,3/3,36");
  EXPECT_EQ(rows("SELECT host FROM parts ORDER BY 1"), "node0|node1|node2");
  EXPECT_EQ(rows("SELECT * FROM pragma_foreign_key_check"), "");
  sweep.spec.shard_count = 1;
  const std::string everything =
      "SELECT problem, blueprint, status, message, samples, floor_us, kernel_hash, is_winner, is_table, "
      "is_latency, "
      "power_w, in_h, planes FROM resize_results ORDER BY 1, 2";
  EXPECT_EQ(rows(everything), rows_of(shard(0, "whole"), everything));
}

TEST_F(Merge, merging_twice_changes_not_a_byte) {
  const std::vector<std::filesystem::path> shards{shard(0), shard(1), shard(2)};
  db::merge(file, shards);
  const std::string before = read_file(file);
  std::filesystem::copy_file(file, folder / "copy.db");
  EXPECT_EQ(db::merge(file, {shards[1], shards[1], file, folder / "copy.db"}).at(0).shards_copied, 0);
  EXPECT_TRUE(read_file(file) == before);
}

TEST_F(Merge, a_missing_shard_leaves_the_run_incomplete_until_it_comes) {
  const Finished merged = run({"merge", shard(0), shard(2), "--require-complete", "--format", "csv"});
  EXPECT_EQ(merged.exit_code, 1);
  EXPECT_THAT(merged.out, HasSubstr("1,night,Model A,0,2,1,\n"));
  EXPECT_EQ(rows("SELECT count(*) FROM latest_winners"), "0");
  EXPECT_EQ(run({"merge", shard(1), "--require-complete"}).exit_code, 0);
  EXPECT_EQ(summary(), "1,3/3,36");
}

TEST_F(Merge, a_resumed_or_rerun_shard_replaces_its_unfinished_state) {
  const std::string first = shard(0);
  sweep.complete = false;
  sweep.problems = 3;
  const std::string second = shard(1);
  std::filesystem::copy_file(second, folder / "stale.db");
  EXPECT_THAT(db::merge(file, {first, second, shard(2)}).at(0).unfinished_shards, testing::ElementsAre(1, 2));
  sweep.complete = sweep.options.resume = true;
  sweep.problems = 6;
  db::merge(file, {first, shard(1), shard(2, "rerun")});
  db::merge(file, {folder / "stale.db"});
  EXPECT_EQ(summary(), "1,3/3,36");
  EXPECT_EQ(rows("SELECT count(*) FROM measurements"), "36");
}

TEST_F(Merge, shards_of_another_grid_or_kernel_source_are_not_joined) {
  const std::string first = shard(0);
  sweep.spec.kernel_hashes["resize"] = "kernel2";
  const std::string second = shard(1);
  sweep.spec.grid_hash = "grid2";
  const Finished merged = run({"merge", first, second, shard(2)});
  EXPECT_THAT(merged.err, AllOf(HasSubstr("not joined"), HasSubstr("kernel source"), HasSubstr("the grid")));
  EXPECT_EQ(summary(), "0,1/3,12|0,1/3,12|0,1/3,12");
}

TEST_F(Merge, tonight_s_shards_do_not_fill_a_gap_in_last_night_s) {
  db::merge(file, {shard(1), shard(2)});
  db::merge(file, {shard(0, "tonight"), shard(1, "tonight"), shard(2, "tonight")});
  EXPECT_EQ(summary(), "0,2/3,24|1,3/3,36");
}

TEST_F(Merge, a_shard_is_known_after_its_run_was_given_another_label) {
  const std::string first = shard(0);
  db::merge(file, {first});
  change(file, "UPDATE runs SET label = 'baseline'");
  db::merge(file, {first, shard(1), shard(2)});
  EXPECT_EQ(summary(), "1,3/3,36");
}

TEST_F(Merge, a_bad_source_stops_it_before_anything_is_written) {
  const std::string first = shard(0);
  EXPECT_THAT(
      [&] {
        db::merge(file, {first, folder.write("notes.txt", "text")});
      },
      refuses("not a tilesweep"));
  EXPECT_THAT([&] { db::merge(file, {first, folder / "absent.db"}); }, refuses("absent.db: no such"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

}  // namespace
}  // namespace tilesweep::test
