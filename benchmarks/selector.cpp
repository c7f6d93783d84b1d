// Replays the strategies over the latest sweeps of a database.
// Usage: selector_benchmark [OPTIONS] RESULTS.db [TABLE]
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "tilesweep/sweeps/table_feed.hpp"
#include "tilesweep/tuner/autotune/short_list.hpp"
#include "tilesweep/tuner/fit/validation.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep {
namespace {

using Cell = Slowdowns::Cell;

void report(benchmark::State& state, const std::string& strategy, const std::vector<Cell>& cells) {
  const Score score = score_of(cells);
  state.counters[strategy + "_mean_%"] = 100 * score.mean;
  state.counters[strategy + "_p95_%"] = 100 * score.p95;
  state.counters[strategy + "_estimated"] = static_cast<double>(score.estimated);
}

/// The short list of each problem, as indices of `swept.blueprints`, which gains those that it lacks.
std::vector<std::vector<int>> add_short_lists(SweptOperation& swept, const Table& table) {
  std::map<std::string, int> indices;
  for (const std::string& text : swept.blueprints) indices.emplace(text, indices.size());
  std::vector<std::vector<int>> lists;
  for (const SweptProblem& problem : swept.problems) {
    lists.emplace_back();
    for (const Blueprint& blueprint : short_list(problem.problem, swept.hardware, table, {}).blueprints) {
      const auto [found, added] = indices.emplace(blueprint.text(), indices.size());
      if (added) swept.blueprints.push_back(found->first);
      lists.back().push_back(found->second);
    }
  }
  return lists;
}

void replay(benchmark::State& state, SweptOperation swept, const Table& table) {
  std::erase_if(swept.problems, [&](const SweptProblem& problem) {
    return table.find(problem.problem, swept.hardware).entry != nullptr;
  });
  if (swept.problems.empty()) return state.SkipWithError("the table has an entry for each of these problems");
  std::vector<Cell> picked, tuned, intended;
  while (state.KeepRunning()) {
    const std::vector<std::vector<int>> lists = add_short_lists(swept, table);
    const Slowdowns slowdowns = find_slowdowns(swept, find_operation(swept.operation));
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const Slowdowns::Row& row = slowdowns.rows[i];
      picked.push_back(row.first_of(lists[i]));
      intended.push_back(row.throughput);
      Cell& best = tuned.emplace_back(picked.back());
      for (const int blueprint : lists[i]) {
        const Cell& cell = row.cells[blueprint];
        if (cell.kind == Slowdowns::Kind::measured && cell.slowdown < best.slowdown) best = cell;
      }
    }
  }
  state.counters["problems"] = static_cast<double>(picked.size());
  report(state, "table", picked);
  report(state, "autotune", tuned);
  report(state, "throughput", intended);
}

}  // namespace
}  // namespace tilesweep

int main(int argc, char** argv) try {
  using namespace tilesweep;
  benchmark::Initialize(&argc, argv);
  if (argc != 2 && argc != 3)
    throw InputError("give a database with an exhaustive sweep in it, and perhaps a table");
  const Table table = load_table(argc == 3 ? argv[2] : "");
  for (const SweptOperation& swept : sweeps::read_swept(argv[1], {})) {
    benchmark::RegisterBenchmark((swept.hardware.model + "/" + swept.operation).c_str(), replay, swept, table)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "selector_benchmark: %s\n", error.what());
  return 2;
}
