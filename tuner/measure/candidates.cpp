#include "tilesweep/tuner/measure/candidates.hpp"

#include <algorithm>
#include <map>
#include <random>

namespace tilesweep {

void Candidate::set_result(Measurement measurement) {
  result = std::move(measurement);
  reported = 0;
}

void Candidate::append_outcomes(std::vector<Outcome>& outcomes, std::size_t first) const {
  if (!result) return;
  for (std::size_t i = first; i < blueprints.size(); ++i) {
    outcomes.push_back({blueprints[i], *result, i == 0 ? std::nullopt : std::optional(blueprints.front())});
  }
}

namespace {

class Gatherer {
 public:
  Gatherer(const Operation& operation, const TuningTask& task, const Hardware& hardware)
      : operation_(operation), task_(task), hardware_(hardware) {}

  /// The reference lasts until the next call.
  Candidate& add(const Blueprint& blueprint) {
    const auto [place, is_new] = by_blueprint_.try_emplace(blueprint, candidates.size());
    if (!is_new) return candidates[place->second];
    auto resolved = operation_.resolve(task_.problem, blueprint, hardware_, task_.conditions);
    if (auto* refusal = std::get_if<Refusal>(&resolved)) {
      candidates.push_back({{blueprint}});
      candidates.back().fail(Status::refused, std::move(refusal->reason));
      return candidates.back();
    }
    auto& recipe = std::get<std::unique_ptr<Recipe>>(resolved);
    place->second = by_identity_.try_emplace(recipe->identity(), candidates.size()).first->second;
    if (place->second == candidates.size()) candidates.push_back({.recipe = std::move(recipe)});
    candidates[place->second].blueprints.push_back(blueprint);
    return candidates[place->second];
  }

  void add_known(const Outcome& outcome) {
    Candidate& candidate = add(outcome.blueprint);
    if (!candidate.result || !candidate.recipe) candidate.result = outcome.measurement;
    candidate.reported = candidate.blueprints.size();
    // A failure under any one spelling holds for all of them.
    if (candidate.is_ok() && outcome.measurement.status != Status::ok) failures_.push_back(&outcome);
  }

  void settle_failures() {
    for (const Outcome* outcome : failures_) add(outcome->blueprint).set_result(outcome->measurement);
  }

  std::vector<Candidate> candidates;

 private:
  const Operation& operation_;
  const TuningTask& task_;
  const Hardware& hardware_;
  std::map<Blueprint, std::size_t> by_blueprint_;
  std::map<std::string, std::size_t> by_identity_;
  std::vector<const Outcome*> failures_;
};

}  // namespace

std::vector<Candidate> gather_candidates(const Operation& operation, const TuningTask& task,
                                         const Hardware& hardware) {
  Gatherer gatherer(operation, task, hardware);
  for (const bool aliases : {false, true}) {
    for (const Outcome& outcome : task.known) {
      if (outcome.alias_of.has_value() == aliases) gatherer.add_known(outcome);
    }
  }
  gatherer.settle_failures();
  for (const Blueprint& blueprint : task.finalists) gatherer.add(blueprint).named = true;
  for (const Blueprint& blueprint : task.blueprints) gatherer.add(blueprint);

  std::vector<Candidate> candidates = std::move(gatherer.candidates);
  const auto rest =
      std::stable_partition(candidates.begin(), candidates.end(), std::mem_fn(&Candidate::named));
  // Where a deadline cuts the screening short, what was measured is then a fair sample of the space.
  std::shuffle(rest, candidates.end(), std::mt19937{});
  return candidates;
}

}  // namespace tilesweep
