#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

using Reader = DatabaseTest;
using testing::ElementsAre;
using testing::Field;

auto is_run(db::RunId id) { return Field(&db::Run::id, id); }

TEST_F(Reader, gives_back_the_spec_and_every_result) {
  sweep.spec.hardware.shared_bytes = 1234;
  sweep.status = [](int, int blueprint) { return blueprint == 5 ? Status::refused : Status::ok; };
  sweep.record(file);
  const db::Reader reader(file);
  const db::Run run = reader.runs().at(0);
  EXPECT_EQ(run.spec.hardware, sweep.spec.hardware);
  EXPECT_EQ(run.spec.kernel_hashes, sweep.spec.kernel_hashes);
  EXPECT_THAT(differences(run.spec, sweep.spec), testing::IsEmpty());
  int index = 0;
  reader.for_each_problem(run.id, [&](const db::ProblemResults& found) {
    const Problem problem = MadeUpSweep::problem(index++);
    EXPECT_EQ(found.problem, problem.text());
    EXPECT_EQ(found.floor_us, floor_us(problem.work(), sweep.part.ceilings));
    EXPECT_EQ(found.winner, MadeUpSweep::blueprint(0));
    EXPECT_EQ(found.picks.latency, MadeUpSweep::blueprint(3));
    EXPECT_EQ(found.results.size(), 6);
  });
  EXPECT_EQ(index, 4);
  EXPECT_EQ(reader.status_counts(run.id),
            (std::map<Status, std::int64_t>{{Status::ok, 20}, {Status::refused, 4}}));
  EXPECT_EQ(reader.winners(run.id).at(0).latency_us, 13);
}

TEST_F(Reader, the_latest_runs_are_complete_and_kept_apart_by_model_and_cache_mode) {
  sweep.record(file);
  sweep.record(file);
  sweep.spec.cache = CacheMode::warm;
  sweep.record(file);
  sweep.complete = false;
  sweep.record(file);
  sweep.spec.hardware.model = "Model B";
  sweep.record(file);
  const db::Reader reader(file);
  EXPECT_THAT(reader.latest_runs(), ElementsAre(is_run(2), is_run(3)));
  EXPECT_EQ(rows("SELECT DISTINCT run FROM latest_winners ORDER BY 1"), "2|3");
  EXPECT_THAT(reader.find_runs("night"), ElementsAre(is_run(2), is_run(3), is_run(5)));
  EXPECT_THAT(reader.find_runs("4"), ElementsAre(is_run(4)));
  EXPECT_THAT([&] { reader.find_runs("day"); }, refuses("no run has the id or label 'day'"));
}

TEST_F(Reader, earlier_winners_are_the_latest_of_each_problem_and_model) {
  sweep.problems = 2;
  sweep.record(file);
  sweep.problems = 1;
  sweep.record(file);
  sweep.spec.hardware.model = "Model B";
  sweep.record(file);
  const auto of_run = [](db::RunId id) { return Field(&db::Winner::run, id); };
  const db::Reader reader(file);
  EXPECT_THAT(reader.earlier_winners("resize", CacheMode::cold),
              ElementsAre(of_run(2), of_run(3), of_run(1)));
  EXPECT_THAT(reader.earlier_winners("resize", CacheMode::warm), testing::IsEmpty());
}

}  // namespace
}  // namespace tilesweep::test
