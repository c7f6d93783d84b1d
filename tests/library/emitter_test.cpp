#include "tilesweep/tuner/table/emitter.hpp"

#include "fixtures.hpp"

namespace tilesweep::testing {
namespace {

using Times = std::vector<double>;

/// `times(c)` gives the times of blueprints with 1, 2, 3... rows: 0 is refused, -1 not tried and -2 wrong.
SweptOperation sweep_of(int problems, const std::function<Times(int)>& times) {
  SweptOperation swept{nvidia_limits(), "resize", "0123456789abcdef"};
  for (int i = 0; i < std::ssize(times(1)); ++i) swept.blueprints.push_back(with_rows(i + 1).text());
  for (int c = 1; c <= problems; ++c) {
    SweptProblem problem{upsample(2 * c, 64), {.time_us = 1e9}};
    for (int blueprint = -1; const double time : times(c)) {
      if (++blueprint; time == -1) continue;
      problem.results.push_back({blueprint,
                                 time > 0    ? Status::ok
                                 : time == 0 ? Status::refused
                                             : Status::wrong,
                                 time});
      if (time > 0 && time < problem.winner.time_us) problem.winner = problem.results.back();
    }
    swept.problems.push_back(problem);
  }
  return swept;
}

Blueprint pick(const EmittedSection& emitted, int channels) {
  return select(upsample(channels, 64), Strategy::table, nvidia_limits(), Table({emitted.section})).blueprint;
}

Times two_regimes(int c) { return c <= 20 ? Times{10, 15, 12} : Times{15, 10, 12}; }

TEST(emitter, tree_carries_the_winners_to_unseen_problems) {
  const EmittedSection emitted = emit_section(sweep_of(40, two_regimes), nullptr);
  EXPECT_EQ(pick(emitted, 11), with_rows(1));
  EXPECT_EQ(pick(emitted, 71), with_rows(2));
  EXPECT_EQ(emitted.section.blueprints.size(), 2U);
  EXPECT_LT(emitted.validation->tree.mean, 0.03);
  EXPECT_EQ(emitted.section.entries[0],
            (TableEntry{"c=2 in=64x64 out=128x128 mode=bilinear", "planes=1", 10}));
}

TEST(emitter, winner_with_every_key_at_its_default_is_an_entry_too) {
  SweptOperation swept = sweep_of(1, two_regimes);
  swept.blueprints[0] = Record::of(ResizeBlueprint{}).text();
  const Table table({emit_section(swept, nullptr).section});
  const Selection selection = select(upsample(2, 64), Strategy::table, nvidia_limits(), table);
  EXPECT_EQ(selection.source, Source::entry);
  EXPECT_EQ(selection.blueprint, Record::of(ResizeBlueprint{}));
}

TEST(emitter, regenerating_knows_an_entry_in_any_spelling) {
  TableSection current = empty_section(nvidia_limits());
  current.entries = {{upsample(2, 64).record().text(), with_rows(2).text(), 10.02}};
  const EmittedSection next = emit_section(sweep_of(1, [](int) { return Times{10, 10.02}; }), &current);
  EXPECT_EQ(pick(next, 2), with_rows(2));
  EXPECT_TRUE(next.changes.empty());
}

TEST(emitter, cross_validation_judges_a_tree_on_problems_that_it_never_saw) {
  // Each problem has a winner of its own, so nothing can be learnt.
  const auto times = [](int c) {
    Times all(12, 15);
    all[c - 1] = 10;
    return all;
  };
  EXPECT_NEAR(emit_section(sweep_of(12, times), nullptr).validation->tree.mean, 0.5, 1e-6);
}

TEST(emitter, tree_minimises_slowdown_rather_than_mismatches) {
  // The first wins three times in four, but by little, and no feature tells when it will lose by much.
  const auto times = [](int c) { return c % 4 == 0 ? Times{30, 10} : Times{10, 10.05}; };
  const EmittedSection emitted = emit_section(sweep_of(60, times), nullptr);
  EXPECT_LT(emitted.validation->tree.mean, 0.1);
}

TEST(emitter, leaf_ranks_a_fallback_behind_a_winner_that_is_sometimes_refused) {
  const auto times = [](int c) { return c % 2 == 0 ? Times{5, 10, 20, 20} : Times{0, 10, 20, 20}; };
  const EmittedSection emitted = emit_section(sweep_of(40, times), nullptr);
  EXPECT_EQ(emitted.section.tree, (std::vector<TableNode>{{"", 0, {1, 2}}}));
}

TEST(emitter, blueprint_that_was_ever_wrong_stays_out_of_the_tree) {
  const auto times = [](int c) { return c == 7 ? Times{-2, 11, 40, 40} : Times{10, 11, 40, 40}; };
  EXPECT_EQ(emit_section(sweep_of(20, times), nullptr).section.blueprints, std::vector{with_rows(2).text()});
}

TEST(emitter, guided_run_with_gaps_gives_a_tree) {
  const auto times = [](int c) {
    Times all = two_regimes(c);
    if (c % 3 != 0) all[c <= 20 ? 1 : 0] = -1;
    return all;
  };
  const EmittedSection emitted = emit_section(sweep_of(40, times), nullptr);
  EXPECT_EQ(pick(emitted, 11), with_rows(1));
  EXPECT_EQ(pick(emitted, 71), with_rows(2));
}

TEST(emitter, ranking_is_empty_where_throughput_beats_every_blueprint) {
  using Kind = Slowdowns::Kind;
  Slowdowns::Row row{
      .intent = with_rows(1), .cells = {{0.2F, Kind::measured}}, .throughput = {0.1F, Kind::measured}};
  EXPECT_TRUE(choose_ranking({&row}, std::array{1.F}, std::array{0}).empty());
  row.throughput.slowdown = 0.3F;
  EXPECT_EQ(choose_ranking({&row}, std::array{1.F}, std::array{0}), std::vector{0});
}

TEST(emitter, few_problems_get_entries_alone) {
  const EmittedSection emitted = emit_section(sweep_of(3, two_regimes), nullptr);
  EXPECT_EQ(emitted.section.entries.size(), 3U);
  EXPECT_TRUE(emitted.section.tree.empty());
}

TEST(emitter, regenerating_within_noise_changes_nothing) {
  const TableSection current = emit_section(sweep_of(20,
                                                     [](int) {
                                                       return Times{10, 10.02};
                                                     }),
                                            nullptr)
                                   .section;
  const EmittedSection next = emit_section(sweep_of(20, [](int) { return Times{10.03, 10}; }), &current);
  EXPECT_TRUE(next.section == current);
  EXPECT_TRUE(next.changes.empty());
}

TEST(emitter, regenerating_reports_each_changed_pick_with_its_gain) {
  const TableSection current = emit_section(sweep_of(20, [](int) { return Times{10, 20}; }), nullptr).section;
  const EmittedSection next = emit_section(sweep_of(20,
                                                    [](int c) {
                                                      return Times{c == 1 ? -2. : 10., 8};
                                                    }),
                                           &current);
  ASSERT_EQ(next.changes.size(), 20U);
  EXPECT_EQ(next.changes[0].gain, std::nullopt);
  EXPECT_EQ(next.changes[1].gain, 1.25);
  EXPECT_THAT(describe(next), HasSubstr("1.250x faster"));
  EXPECT_EQ(pick(next, 11), with_rows(2));
}

TEST(emitter, section_is_stale_unless_it_has_this_builds_kernel_hash) {
  TableSection section = empty_section(nvidia_limits());
  EXPECT_TRUE(is_stale(section));
  section.kernel_hash = find_operation("resize").operation.kernel_hash();
  EXPECT_FALSE(is_stale(section));
}

}  // namespace
}  // namespace tilesweep::testing
