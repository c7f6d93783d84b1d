// Replays guided search over the exhaustive sweeps of a database: search_benchmark [OPTIONS] RESULTS.db
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <map>
#include <numeric>

#include "tilesweep/db/reader.hpp"
#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/search/guided.hpp"
#include "tilesweep/tuner/search/seeds.hpp"

namespace tilesweep {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

struct Launch {
  std::vector<Blueprint> blueprints;
  double time_us = never;
  bool is_intent = false;
};

struct Recorded {
  PastWinner winner;
  double floor_us;
  std::vector<Launch> launches;
};

/// The table's pick gets no head start: it may have been fitted to this very problem.
Recorded recorded_from(const db::ProblemResults& results) {
  const Problem problem = parse_problem(results.problem);
  const auto parse = [&](const std::string& text) {
    return Blueprint(operation_of(problem).blueprint_schema(), split_words(text));
  };
  std::map<std::string, Launch> launches;
  for (const db::Result& result : results.results) {
    if (result.measurement.status == Status::refused) continue;
    Launch& launch = launches[result.alias_of.empty() ? result.blueprint : result.alias_of];
    launch.blueprints.push_back(parse(result.blueprint));
    if (result.measurement.status == Status::ok) launch.time_us = result.measurement.time_us;
    launch.is_intent |=
        result.blueprint == results.picks.throughput || result.blueprint == results.picks.latency;
  }
  Recorded recorded{{problem, parse(results.winner)}, results.floor_us};
  for (auto& [text, launch] : launches) recorded.launches.push_back(std::move(launch));
  return recorded;
}

/// Which other problems' winners a search may start from.
using Admits = bool (*)(const Problem& searched, const Problem& other);

bool none(const Problem& /*searched*/, const Problem& /*other*/) { return false; }
bool other_problems(const Problem& searched, const Problem& other) { return searched != other; }
/// Leaves out the same shapes in another type, layout or mode as well.
bool other_shapes(const Problem& searched, const Problem& other) {
  return searched.tensors().output.shape != other.tensors().output.shape;
}

struct Score {
  /// The time that was found over the least in the space, less 1.
  double regret;
  double share_tried;
};

Score search(const Recorded& recorded, std::span<const PastWinner> history) {
  const std::vector<Blueprint> seeds = nearest_winners(recorded.winner.problem, history);
  std::vector<Trial> space;
  std::vector<std::size_t> next;
  for (const Launch& launch : recorded.launches) {
    if (launch.is_intent) next.push_back(space.size());
    space.push_back({launch.blueprints});
  }
  double found = never, tried = 0;
  do {
    for (const std::size_t index : next) {
      space[index].time_us = recorded.launches[index].time_us;
      found = std::min(found, recorded.launches[index].time_us);
      ++tried;
    }
    next = next_trials(space, seeds, recorded.floor_us);
  } while (!next.empty());
  return {found / std::ranges::min(recorded.launches, {}, &Launch::time_us).time_us - 1,
          tried / static_cast<double>(space.size())};
}

void replay(benchmark::State& state, const std::vector<Recorded>& all, Admits admits) {
  std::vector<double> regrets;
  double tried = 0;
  while (state.KeepRunning()) {
    for (const Recorded& recorded : all) {
      std::vector<PastWinner> history;
      for (const Recorded& other : all) {
        if (admits(recorded.winner.problem, other.winner.problem)) history.push_back(other.winner);
      }
      const Score score = search(recorded, history);
      regrets.push_back(100 * score.regret);
      tried += 100 * score.share_tried;
    }
  }
  std::ranges::sort(regrets);
  const auto count = static_cast<double>(regrets.size());
  state.counters["problems"] = count;
  state.counters["tried_%"] = tried / count;
  state.counters["mean_loss_%"] = std::reduce(regrets.begin(), regrets.end()) / count;
  state.counters["p95_loss_%"] = regrets[regrets.size() * 95 / 100];
}

void register_replays(const db::Reader& reader) {
  for (const db::Run& run : reader.runs()) {
    if (run.imported || run.spec.search != "exhaustive") continue;
    std::map<std::string, std::vector<Recorded>> by_operation;
    reader.for_each_problem(run.id, [&](const db::ProblemResults& results) {
      if (!results.winner.empty()) by_operation[results.op].push_back(recorded_from(results));
    });
    for (const auto& [operation, all] : by_operation) {
      for (const auto& [history, admits] : {std::pair<const char*, Admits>{"other_problems", other_problems},
                                            {"other_shapes", other_shapes},
                                            {"none", none}}) {
        const std::string name = "run:" + std::to_string(run.id) + "/" + operation + "/history:" + history;
        benchmark::RegisterBenchmark(name.c_str(), replay, all, admits)
            ->Iterations(1)
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
}

}  // namespace
}  // namespace tilesweep

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw tilesweep::InputError("give one database, with an exhaustive sweep in it");
  tilesweep::register_replays(tilesweep::db::Reader(argv[1]));
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "search_benchmark: %s\n", error.what());
  return 2;
}
