#include "tilesweep/tuner/autotune/autotune.hpp"

#include <fmt/core.h>

#include <mutex>

#include "tilesweep/tuner/autotune/short_list.hpp"
#include "tilesweep/tuner/autotune/winner_cache.hpp"
#include "tilesweep/tuner/file_lock.hpp"
#include "tilesweep/tuner/measure/tuner.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

constexpr double near_floor = 1.02;
constexpr TimingSettings quick_timing{.screening_samples = 2, .finalist_samples = 5, .finalists = 3};

std::optional<Selection> time_short_list(const Problem& problem, const std::shared_ptr<Device>& device,
                                         const ShortList& list, const Conditions& conditions) {
  const Operation& operation = operation_of(problem);
  Tuner tuner(device, quick_timing);
  const TuningTask first{
      .problem = problem, .finalists = {list.blueprints.front()}, .conditions = conditions};
  TuningTask all = first;
  all.blueprints = list.blueprints;
  tuner.compile_ahead(operation, all);
  // The plan will need the winner for poorly aligned buffers too, and spare cores can see to that meanwhile.
  TuningTask unaligned = all;
  unaligned.conditions.alignment = Alignment::element;
  tuner.compile_ahead(operation, unaligned);
  std::vector<Outcome> outcomes;
  if (list.floor_us > 0) outcomes = tuner.tune(operation, first);
  const Outcome* winner = find_winner(outcomes);
  if (winner == nullptr || winner->measurement.time_us > near_floor * list.floor_us) {
    outcomes = tuner.tune(operation, all);
    winner = find_winner(outcomes);
  }
  if (winner == nullptr) {
    for (const Outcome& outcome : outcomes) {
      if (outcome.measurement.status != Status::wrong) continue;
      throw std::runtime_error(fmt::format("autotune found no right kernel for {}: {}", problem.text(),
                                           outcome.measurement.message));
    }
    return {};
  }
  return Selection{winner->blueprint, Source::autotune, Scope::device,
                   fmt::format("autotune: the best of {}, measured at {:.3f} us", outcomes.size(),
                               winner->measurement.time_us)};
}

}  // namespace

Selection autotune(const Problem& problem, const std::shared_ptr<Device>& device, const Table& table,
                   const Conditions& conditions, const Gate& gate) {
  const WinnerCache cache(problem, device->info(), conditions);
  const auto remembered = [&]() -> std::optional<Selection> {
    const std::optional<Blueprint> winner = cache.read();
    if (!winner || gate(*winner)) return {};
    return Selection{*winner, Source::autotune, Scope::device, "autotune: remembered"};
  };
  if (std::optional<Selection> selection = remembered()) return *selection;

  // Two at once would disturb each other's times, and the second may want the first one's winner.
  static std::mutex timing;
  const std::lock_guard threads(timing);
  const FileLock processes(cache.lock_path().c_str());
  if (std::optional<Selection> selection = remembered()) return *selection;

  const ShortList list = short_list(problem, device->hardware(), table, conditions);
  const std::optional<Selection> winner = time_short_list(problem, device, list, conditions);
  if (winner && !gate(winner->blueprint)) {
    cache.write(winner->blueprint);
    return *winner;
  }
  Selection pick = select(problem, Strategy::table, device->hardware(), table, gate);
  pick.origin += "; autotune could time nothing";
  return pick;
}

}  // namespace tilesweep
