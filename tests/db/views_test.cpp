#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

struct Views : DatabaseTest {
  /// Twice as fast, and with blueprint 1 the best.
  void record_newer_model() {
    MadeUpSweep newer = sweep;
    newer.spec.hardware.model = "Model B";
    newer.slowdown = [](int, int blueprint) { return blueprint == 1 ? 0.5 / 1.1 : 0.6; };
    newer.record(file);
  }
};

TEST_F(Views, results_have_the_work_the_floor_and_the_samples) {
  sweep.problems = 1;
  sweep.record(file);
  // 524288 bytes read at 2000 GB/s, 131072 written at 1000 GB/s, and a launch of 2 µs.
  EXPECT_EQ(rows("SELECT bytes, round(floor_us, 6), round(efficiency, 7), samples ->> 0, kernel_hash, cache "
                 "FROM results WHERE is_winner"),
            "655360,2.393216,0.2393216,10000,kernel1,cold");
  EXPECT_EQ(rows("SELECT time_us, table_us, throughput_us, latency_us FROM winners"), "10,11,12,13");
  EXPECT_EQ(rows("SELECT round(gap_us, 3), round(gb_s, 3), round(model_error, 3) FROM floor_distance"),
            "7.607,65.536,3.178");
}

TEST_F(Views, every_key_is_a_typed_column) {
  sweep.record(file);
  EXPECT_EQ(rows("SELECT \"in\", in_h, in_w, mode, typeof(planes), channel_block FROM resize_results "
                 "WHERE c = 2 AND rows = 2 AND planes = 1 AND align_corners = false"),
            "257x512,257,512,bilinear,integer,auto");
}

TEST_F(Views, generations_and_portability_pair_the_models) {
  sweep.problems = 1;
  sweep.record(file);
  record_newer_model();
  EXPECT_EQ(rows("SELECT device_a, device_b, speedup FROM generations ORDER BY 1"),
            "Model A,Model B,2|Model B,Model A,0.5");
  EXPECT_EQ(rows("SELECT tuned_on, round(slowdown, 3) FROM portability ORDER BY 1"),
            "Model A,1.2|Model B,1.1");
}

TEST_F(Views, generations_never_cross_kernel_sources_or_cache_modes) {
  sweep.problems = 1;
  sweep.record(file);
  sweep.spec.kernel_hashes["resize"] = "kernel2";
  record_newer_model();
  sweep.spec.cache = CacheMode::warm;
  sweep.record(file);
  EXPECT_EQ(rows("SELECT * FROM generations"), "");
  sweep.spec.cache = CacheMode::cold;
  sweep.record(file);
  sweep.spec.kernel_hashes["resize"] = "kernel3";
  sweep.record(file);
  EXPECT_EQ(rows("SELECT run_a, run_b, kernel_hash FROM generations WHERE device_a = 'Model A'"),
            "4,2,kernel2");
}

TEST_F(Views, a_key_s_effect_is_the_best_time_with_each_of_its_values) {
  sweep.problems = 1;
  sweep.record(file);
  EXPECT_EQ(rows("SELECT value, blueprints, best_us, round(slowdown, 3) FROM key_effects WHERE key = 'rows'"),
            "1,4,10,1|2,2,14,1.4");
}

TEST_F(Views, history_follows_one_problem_on_one_model) {
  sweep.problems = 1;
  for (const double factor : {1.0, 1.5, 3.0}) {
    sweep.slowdown = [factor](int, int) { return factor; };
    sweep.record(file);
  }
  record_newer_model();
  EXPECT_EQ(rows("SELECT run, change, change_since_first FROM history ORDER BY run"),
            "1,,0|2,0.5,0.5|3,1,2|4,,0");
}

TEST_F(Views, one_run_s_winners_are_found_without_a_scan) {
  sweep.record(file);
  EXPECT_THAT(
      rows("EXPLAIN QUERY PLAN SELECT * FROM winners WHERE run = 1"),
      AllOf(Not(HasSubstr("SCAN")), HasSubstr("m USING PRIMARY KEY (trial_id=? AND blueprint_id=?)")));
}

TEST_F(Views, a_user_s_own_view_outlives_a_sweep) {
  sweep.record(file);
  change(file, "CREATE VIEW my_results AS SELECT count(*) FROM winners");
  sweep.record(file);
  EXPECT_EQ(rows("SELECT * FROM my_results"), "8");
}

}  // namespace
}  // namespace tilesweep::test
