#include "tilesweep/sweeps/table_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/db/reader.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

/// The latest first.
std::vector<db::Run> choose_runs(const db::Reader& reader, const std::vector<std::string>& names) {
  std::vector<db::Run> runs = names.empty() ? reader.latest_runs() : reader.find_all_runs(names);
  std::ranges::sort(runs, {}, [](const db::Run& run) { return std::tie(run.started_at, run.id); });
  std::ranges::reverse(runs);
  return runs;
}

void require_comparable(const db::Run& a, const db::Run& b) {
  const auto refuse = [&](std::string_view what, std::string_view of_a, std::string_view of_b) {
    throw InputError(
        fmt::format("run {} has {} {} but run {} has {}; one table cannot mix them, so choose with --run",
                    a.id, what, of_a, b.id, of_b));
  };
  if (a.imported) throw InputError(fmt::format("run {} was imported; only sweeps can make a table", a.id));
  if (a.spec.cache != b.spec.cache)
    refuse("cache mode", choice_name(a.spec.cache), choice_name(b.spec.cache));
  for (const auto& [operation, hash] : a.spec.kernel_hashes) {
    const auto other = b.spec.kernel_hashes.find(operation);
    if (other != b.spec.kernel_hashes.end() && other->second != hash) {
      refuse(operation + " kernel version", hash, other->second);
    }
  }
}

/// An entry that this build cannot read would never be used.
void require_known(const Problem& problem, const std::string& winner) {
  try {
    const Blueprint parsed(operation_of(problem).blueprint_schema(), split_words(winner));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("the winner of {} is from another version of the kernels, so sweep again: {}",
                    problem.text(), error.what()));
  }
}

/// Gathers one operation on one device model.
class Gatherer {
 public:
  Gatherer(const db::RunSpec& spec, const std::string& operation)
      : swept_{spec.hardware, operation, spec.kernel_hashes.at(operation), spec.cache} {}

  void add(const db::ProblemResults& found) {
    if (!seen_.insert(found.problem).second || found.winner.empty()) return;
    SweptProblem problem{parse_problem(found.problem)};
    require_known(problem.problem, found.winner);
    for (const db::Result& result : found.results) {
      const auto [number, added] = numbers_.try_emplace(result.blueprint, static_cast<int>(numbers_.size()));
      if (added) swept_.blueprints.push_back(result.blueprint);
      const Measurement& measured = result.measurement;
      problem.results.push_back({number->second, measured.status, measured.time_us, measured.noise});
      if (result.blueprint == found.winner) problem.winner = problem.results.back();
    }
    swept_.problems.push_back(std::move(problem));
  }

  SweptOperation finish() && {
    std::ranges::sort(swept_.problems, {}, &SweptProblem::problem);
    return std::move(swept_);
  }

 private:
  SweptOperation swept_;
  std::set<std::string> seen_;
  std::unordered_map<std::string, int> numbers_;
};

std::vector<SweptOperation> gather(const db::Reader& reader, const std::vector<db::Run>& runs) {
  if (runs.empty()) throw InputError("it has no complete sweep; finish one, or name a run with --run");
  std::map<std::pair<std::string, std::string>, Gatherer> gatherers;
  for (const db::Run& run : runs) {
    for (const db::Run& other : runs) require_comparable(run, other);
  }
  for (const db::Run& run : runs) {
    reader.for_each_problem(run.id, [&](const db::ProblemResults& found) {
      gatherers.try_emplace({run.spec.hardware.model, found.op}, run.spec, found.op).first->second.add(found);
    });
  }
  std::vector<SweptOperation> all;
  for (auto& [key, gatherer] : gatherers) {
    SweptOperation swept = std::move(gatherer).finish();
    if (!swept.problems.empty()) all.push_back(std::move(swept));
  }
  if (all.empty()) throw InputError("no problem of the chosen runs has an ok result");
  return all;
}

}  // namespace

std::vector<SweptOperation> read_swept(const std::filesystem::path& database,
                                       const std::vector<std::string>& runs) {
  const db::Reader reader(database);
  const std::vector<db::Run> chosen = choose_runs(reader, runs);
  try {
    return gather(reader, chosen);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", database.string(), error.what()));
  }
}

}  // namespace tilesweep::sweeps
