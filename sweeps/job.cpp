#include "tilesweep/sweeps/job.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/selector.hpp"

namespace tilesweep::sweeps {
namespace {

db::Picks picks_of(const Problem& problem, const Hardware& hardware) {
  db::Picks picks{resolve_intent(Intent::throughput, problem, hardware).text(),
                  resolve_intent(Intent::latency, problem, hardware).text()};
  try {
    picks.table = select(problem, Strategy::table, hardware).blueprint.text();
  } catch (const InputError&) {
    // The device can launch nothing of this size, and measuring will record why.
    picks.table = picks.throughput;
  }
  return picks;
}

}  // namespace

Job::Job(const Grid& grid, const Hardware& hardware, const Problem& problem, Scope scope, Results known,
         const std::string& earlier_winner)
    : grid_(&grid),
      hardware_(&hardware),
      problem_(problem),
      picks_(picks_of(problem, hardware)),
      finalists_{picks_.throughput, picks_.latency, picks_.table},
      scope_(scope) {
  if (!earlier_winner.empty()) finalists_.push_back(earlier_winner);
  for (db::Result& result : known) known_[result.blueprint] = std::move(result);
}

bool Job::is_pick(const std::string& blueprint) const {
  return std::ranges::count(finalists_, blueprint) > 0;
}

bool Job::is_covered() const {
  return std::ranges::all_of(finalists_, [&](const std::string& pick) { return known_.contains(pick); });
}

const db::Result* Job::winner() const {
  const db::Result* best = nullptr;
  for (const auto& [blueprint, result] : known_) {
    const Measurement& measured = result.measurement;
    if (measured.status != Status::ok || !measured.finalist) continue;
    if (best == nullptr || measured.time_us < best->measurement.time_us) best = &result;
  }
  return best;
}

bool Job::has_noisy_finalist() const {
  return std::ranges::any_of(known_, [](const auto& entry) {
    return entry.second.measurement.finalist && entry.second.measurement.noisy;
  });
}

std::vector<std::string> Job::blueprints() const {
  std::vector<std::string> texts;
  if (scope_ == Scope::picks) return texts;
  if (grid_->blueprint_count(problem_.type()) == 0) {
    for (const Blueprint& own : operation_of(problem_).space(problem_, *hardware_))
      texts.push_back(own.text());
  } else {
    for (const Words& words :
         grid_->blueprint_range(problem_.type(), first_, first_ + blueprints_in_a_task)) {
      texts.push_back(join_words(words));
    }
  }
  return texts;
}

Task Job::task() const {
  Task task{
      .problem = problem_.text(), .blueprints = blueprints(), .finalists = finalists_, .singly = singly_};
  if (known_.empty()) return task;
  const std::set<std::string_view> asked(task.blueprints.begin(), task.blueprints.end());
  for (const auto& [blueprint, result] : known_) {
    if (asked.contains(blueprint) || is_pick(blueprint)) task.known.push_back(result);
  }
  return task;
}

std::int64_t Job::tasks_left() const {
  const std::int64_t listed = scope_ == Scope::picks ? 0 : grid_->blueprint_count(problem_.type());
  return std::max<std::int64_t>(ceil_div(listed - first_, blueprints_in_a_task), 1);
}

bool Job::advance() {
  if (tasks_left() == 1) return false;
  const db::Result* best = winner();
  for (const std::string& blueprint : blueprints()) {
    if (!is_pick(blueprint) && (best == nullptr || blueprint != best->blueprint)) known_.erase(blueprint);
  }
  first_ += blueprints_in_a_task;
  singly_ = false;
  return true;
}

bool Job::note(const db::Result& result) { return known_.insert_or_assign(result.blueprint, result).second; }

Job::Verdict Job::judge(const Death& death) {
  Verdict verdict;
  if (!std::exchange(singly_, true)) return verdict;

  const bool compiling = death.in_flight.activity == Activity::compiling;
  Measurement failure{death.timed_out ? Status::timeout
                      : compiling     ? Status::compile_error
                                      : Status::crashed,
                      (compiling ? "while compiling: " : "") + death.message};
  for (const std::string& blueprint : death.in_flight.blueprints) {
    const auto earlier = known_.find(blueprint);
    if (earlier == known_.end() || earlier->second.measurement.status == Status::ok) {
      verdict.charged.push_back({blueprint, failure});
    }
  }
  if (!verdict.charged.empty()) return verdict;

  verdict.abandon = true;
  failure.message = "while preparing the problem: " + death.message;
  std::set<std::string> untried(finalists_.begin(), finalists_.end());
  std::ranges::move(blueprints(), std::inserter(untried, untried.end()));
  for (const std::string& blueprint : untried) {
    if (!known_.contains(blueprint)) verdict.charged.push_back({blueprint, failure});
  }
  return verdict;
}

}  // namespace tilesweep::sweeps
