#include <algorithm>

#include "tilesweep/tuner/measure/tuner.hpp"

#include <gmock/gmock.h>

#include "measure/saboteur.hpp"

namespace tilesweep::testing {
namespace {

using ::testing::HasSubstr;
using Outcomes = std::map<Blueprint, Outcome>;

Problem small_problem() { return parse_problem("resize c=3 in=9x7 out=13x11 mode=bilinear"); }

std::vector<Blueprint> delays(std::int64_t first_us, std::int64_t step_us, int count) {
  std::vector<Blueprint> all;
  all.reserve(count);
  for (int i = 0; i < count; ++i) all.push_back(blueprint({.delay_us = first_us + i * step_us}));
  return all;
}

/// Tunes, and keeps what the observer was told.
struct Session {
  Session(const std::shared_ptr<Device>& device, const TuningTask& task) {
    const auto in_flight = [&](Activity, std::span<const Blueprint> all) {
      flights.emplace_back(all.begin(), all.end());
    };
    const auto finished = [&](std::span<const Outcome> all, const Sensors&) {
      for (const Outcome& outcome : all) streamed.insert_or_assign(outcome.blueprint, outcome);
    };
    outcomes = Tuner(device).tune(operation, task, {in_flight, finished});
  }

  const Outcome& at(const Sabotage& sabotage) const {
    const auto found = std::ranges::find(outcomes, blueprint(sabotage), &Outcome::blueprint);
    return outcomes.at(found - outcomes.begin());
  }
  Blueprint winner() const { return outcomes.at(find_winner(outcomes) - outcomes.data()).blueprint; }

  Saboteur operation;
  std::vector<std::vector<Blueprint>> flights;
  Outcomes streamed;
  std::vector<Outcome> outcomes;
};

class tuner : public OnDevice {};
ON_CPU_AND_GPU(tuner);

TEST_P(tuner, a_kernel_that_is_wrong_on_purpose_is_wrong_and_never_wins) {
  TuningTask task{small_problem(), delays(100, 0, 1)};
  const std::vector faults{Fault::wrong_value,    Fault::unwritten,    Fault::nan,
                           Fault::before_output,  Fault::after_output, Fault::input_written,
                           Fault::after_workspace};
  for (const Fault fault : faults) task.blueprints.push_back(blueprint({fault}));
  task.finalists = {blueprint({Fault::nan})};
  const Session session(device, task);
  for (const Fault fault : faults) {
    const Measurement& result = session.at({fault}).measurement;
    EXPECT_EQ(result.status, Status::wrong);
    EXPECT_TRUE(result.samples_ns.empty() && !result.finalist && !result.message.empty());
  }
  EXPECT_EQ(session.winner(), task.blueprints.front());
}

TEST_P(tuner, what_cannot_run_is_recorded_with_its_reason) {
  const Session session(device,
                        {small_problem(),
                         {blueprint({Fault::unresolvable}), blueprint({Fault::unloadable}), blueprint({}),
                          blueprint({Fault::uncompilable}), blueprint({Fault::huge_workspace})}});
  const auto expect = [&](Fault fault, Status status, const char* message) {
    EXPECT_EQ(session.at({fault}).measurement.status, status);
    EXPECT_THAT(session.at({fault}).measurement.message, HasSubstr(message));
  };
  expect(Fault::unresolvable, Status::refused, "does not fit");
  expect(Fault::unloadable, Status::refused, "no such library");
  expect(Fault::uncompilable, Status::compile_error, "expected a ';'");
  expect(Fault::huge_workspace, Status::refused, "cannot allocate");
  EXPECT_EQ(session.winner(), blueprint({}));
}

TEST_P(tuner, a_problem_that_is_too_large_is_refused_and_the_next_one_runs) {
  Tuner tuner(device);
  const Saboteur operation;
  const Problem huge = parse_problem("resize n=4000 c=64 in=2048 out=2048 mode=nearest");
  const Measurement refused = tuner.tune(operation, {huge, {blueprint({})}}).at(0).measurement;
  EXPECT_EQ(refused.status, Status::refused);
  EXPECT_THAT(refused.message, HasSubstr("are available"));
  EXPECT_NE(find_winner(tuner.tune(operation, {small_problem(), {blueprint({})}})), nullptr);
}

TEST_P(tuner, aliases_are_measured_once) {
  const Session session(
      device, {.problem = small_problem(),
               .blueprints = {blueprint({.spelling = 1}), blueprint({}), blueprint({.spelling = 1})},
               .finalists = {blueprint({})}});
  ASSERT_EQ(session.outcomes.size(), 2);
  const Outcome& alias = session.at({.spelling = 1});
  EXPECT_EQ(alias.alias_of, blueprint({}));
  EXPECT_EQ(alias.measurement.samples_ns, session.at({}).measurement.samples_ns);
  EXPECT_EQ(session.operation.loads.at(alias.blueprint), 0);
  EXPECT_EQ(session.winner(), blueprint({}));
}

TEST_P(tuner, leaders_and_named_blueprints_are_finalists_and_losers_get_three_samples) {
  const Session session(device, {small_problem(), delays(20, 40, 10), {blueprint({.delay_us = 500})}});
  EXPECT_EQ(session.winner(), blueprint({.delay_us = 20}));
  EXPECT_EQ(session.at({.delay_us = 20}).measurement.samples_ns.size(), 11);
  EXPECT_TRUE(session.at({.delay_us = 500}).measurement.finalist);
  EXPECT_EQ(std::ranges::count_if(session.outcomes, [](const Outcome& o) { return o.measurement.finalist; }),
            5);
  EXPECT_EQ(session.at({.delay_us = 380}).measurement.samples_ns.size(), 3);
  for (const Outcome& outcome : session.outcomes) {
    EXPECT_EQ(session.streamed.at(outcome.blueprint).measurement.samples_ns, outcome.measurement.samples_ns);
    EXPECT_GE(outcome.measurement.span_bytes, 4 * device->hardware().last_level_cache_bytes);
  }
}

/// Reports a disturbance in its first readings.
struct DisturbedCpu : CpuDevice {
  DisturbedCpu(Sensors bad, int count) : CpuDevice(small_cpu()), bad(std::move(bad)), count(count) {}
  Sensors sensors() const override { return readings++ < count ? bad : Sensors{}; }
  Sensors bad;
  int count;
  mutable int readings = 0;
};

/// Gives every timed replay the next of some lengths.
struct ScriptedCpu : DisturbedCpu {
  using DisturbedCpu::DisturbedCpu;
  std::vector<double> time(std::span<const Replay> replays) override {
    std::vector<double> times = CpuDevice::time(replays);
    // The timer calibrates itself on pairs of replays.
    for (double& time : times) time = times.size() == 2 ? 0 : script[turn++ % script.size()];
    return times;
  }
  std::vector<double> script{1e6};
  std::size_t turn = 0;
};

Measurement only_result(const std::shared_ptr<Device>& device) {
  return Session(device, {small_problem(), {blueprint({})}}).at({}).measurement;
}

TEST(steadiness, what_was_taken_while_throttled_is_measured_again) {
  const auto device = std::make_shared<ScriptedCpu>(Sensors{.throttle_reasons = "thermal"}, 2);
  EXPECT_FALSE(only_result(device).noisy);
  EXPECT_EQ(device->readings, 3 + 1);
}

TEST(steadiness, what_stays_disturbed_is_flagged_after_two_repeats) {
  const auto device = std::make_shared<ScriptedCpu>(Sensors{.other_processes = 1}, 100);
  const Measurement result = only_result(device);
  EXPECT_TRUE(result.noisy);
  EXPECT_THAT(result.message, HasSubstr("other processes"));
  EXPECT_EQ(device->readings, 3 + 3);
}

TEST(steadiness, samples_that_keep_scattering_are_flagged) {
  const auto device = std::make_shared<ScriptedCpu>(Sensors{}, 0);
  device->script = {1e6, 1.5e6, 2e6};
  const Measurement result = only_result(device);
  EXPECT_TRUE(result.noisy);
  EXPECT_THAT(result.message, HasSubstr("scatter"));
}

class interrupted_tuning : public ::testing::Test {
 protected:
  std::shared_ptr<Device> cpu = std::make_shared<CpuDevice>(small_cpu());
};

TEST_F(interrupted_tuning, known_outcomes_are_not_screened_again_and_a_crash_is_never_relaunched) {
  const Sabotage crasher{}, loser{.delay_us = 900}, leader{.delay_us = 5};
  TuningTask task{small_problem(), delays(100, 50, 5), {blueprint({.spelling = 1})}};
  task.known = {{blueprint(crasher), {.status = Status::crashed}},
                {blueprint(loser), {.time_us = 900}},
                {blueprint(leader), {.time_us = 5}}};
  const Session session(cpu, task);
  EXPECT_EQ(session.operation.loads.at(blueprint(crasher)) + session.operation.loads.at(blueprint(loser)), 0);
  EXPECT_FALSE(session.streamed.contains(blueprint(crasher)) || session.streamed.contains(blueprint(loser)));
  EXPECT_EQ(session.streamed.at(blueprint({.spelling = 1})).measurement.status, Status::crashed);
  EXPECT_TRUE(session.streamed.at(blueprint(leader)).measurement.finalist);
  EXPECT_EQ(session.winner(), blueprint(leader));
}

TEST_F(interrupted_tuning, a_known_leader_that_turns_out_wrong_gives_way) {
  TuningTask task{small_problem(), delays(100, 0, 1)};
  for (std::int64_t i = 0; i < 4; ++i) task.known.push_back({blueprint({Fault::nan, i}), {.time_us = 1}});
  EXPECT_EQ(Session(cpu, task).winner(), task.blueprints.front());
}

TEST_F(interrupted_tuning, singly_means_one_blueprint_in_flight) {
  const Session session(cpu, {.problem = small_problem(), .blueprints = delays(10, 10, 6), .singly = true});
  EXPECT_THAT(session.flights, ::testing::Each(::testing::SizeIs(::testing::Le(1))));
  for (const Outcome& outcome : session.outcomes) {
    EXPECT_THAT(session.flights, ::testing::Contains(std::vector{outcome.blueprint}));
  }
  EXPECT_EQ(session.outcomes.size(), 6);
}

TEST_F(interrupted_tuning, past_the_deadline_only_the_named_blueprints_are_measured) {
  const Session session(cpu, {.problem = small_problem(),
                              .blueprints = delays(10, 10, 50),
                              .finalists = {blueprint({.delay_us = 300})},
                              .deadline = std::chrono::steady_clock::now()});
  EXPECT_EQ(session.outcomes.size(), 1);
  EXPECT_EQ(session.winner(), blueprint({.delay_us = 300}));
}

TEST_F(interrupted_tuning, guided_search_measures_a_tenth_and_tries_its_seed) {
  const Session session(cpu, {.problem = small_problem(),
                              .blueprints = delays(20, 3, 200),
                              .guided = true,
                              .seeds = {blueprint({.delay_us = 320})}});
  EXPECT_EQ(session.outcomes.size(), 20);
  EXPECT_TRUE(session.streamed.contains(blueprint({.delay_us = 320})));
  EXPECT_LT(session.winner().as<Sabotage>().delay_us, 50);
}

}  // namespace
}  // namespace tilesweep::testing
