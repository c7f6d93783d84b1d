#include "tilesweep/tuner/autotune/short_list.hpp"

#include <algorithm>
#include <set>

#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/search/seeds.hpp"
#include "tilesweep/tuner/search/surrogate.hpp"

namespace tilesweep {
namespace {

struct History {
  std::vector<PastWinner> winners;
  std::vector<double> times_us;
};

History read_history(const TableSection& section, const Operation& operation) {
  History history;
  for (const TableEntry& entry : section.entries) {
    try {
      history.winners.push_back({Problem(operation.problem_type(), split_words(entry.problem)),
                                 Blueprint(operation.blueprint_schema(), split_words(entry.blueprint))});
      history.times_us.push_back(entry.time_us);
    } catch (const InputError&) {
      continue;  // The table is from another version.
    }
  }
  return history;
}

/// The quickest launch, plus the bytes at the best rate of any entry that is not mostly launch.
double implied_floor_us(const Problem& problem, const History& history) {
  if (history.times_us.empty()) return 0;
  const double launch_us = std::ranges::min(history.times_us);
  double bytes_per_us = 0;
  for (std::size_t i = 0; i < history.winners.size(); ++i) {
    const double moving_us = history.times_us[i] - launch_us;
    if (moving_us > 4 * launch_us)
      bytes_per_us = std::max(bytes_per_us, history.winners[i].problem.work().bytes() / moving_us);
  }
  return bytes_per_us > 0 ? launch_us + problem.work().bytes() / bytes_per_us : 0;
}

}  // namespace

ShortList short_list(const Problem& problem, const Hardware& hardware, const Table& table,
                     const Conditions& conditions) {
  const Operation& operation = operation_of(problem);
  ShortList list;
  const std::size_t most = hardware.is_cpu() ? ShortList::most_cpu_launches : ShortList::most_launches;
  std::set<std::string> launches;
  std::vector<std::vector<KernelSpec>> kernels;
  const auto offer = [&](const std::vector<Blueprint>& blueprints) {
    for (const Blueprint& blueprint : blueprints) {
      if (list.blueprints.size() == most) return;
      const auto resolved = operation.resolve(problem, blueprint, hardware, conditions);
      const auto* recipe = std::get_if<0>(&resolved);
      if (recipe == nullptr) continue;
      if (const std::vector<KernelSpec> own = (*recipe)->kernels(); std::ranges::count(kernels, own) == 0) {
        if (kernels.size() == ShortList::most_kernels) continue;
        kernels.push_back(own);
      }
      if (launches.insert((*recipe)->identity()).second) list.blueprints.push_back(blueprint);
    }
  };
  const Blueprint pick = select(problem, Strategy::table, hardware, table, conditions).blueprint;
  offer({pick});
  if (const TableSection* section = table.find(problem, hardware).section) {
    const History history = read_history(*section, operation);
    offer(nearest_winners(problem, history.winners));
    if (section->device == hardware.model && section->cache == "cold")
      list.floor_us = implied_floor_us(problem, history);
  }
  offer({resolve_intent(Intent::throughput, problem, hardware),
         resolve_intent(Intent::latency, problem, hardware)});
  std::vector<Blueprint> space = operation.space(problem, hardware);
  std::ranges::stable_sort(space, {},
                           [&](const Blueprint& blueprint) { return record_distance(blueprint, pick); });
  offer(space);
  return list;
}

}  // namespace tilesweep
