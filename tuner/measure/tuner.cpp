#include "tilesweep/tuner/measure/tuner.hpp"

#include <algorithm>
#include <limits>

#include "tilesweep/tuner/measure/ceilings.hpp"
#include "tilesweep/tuner/measure/rig.hpp"
#include "tilesweep/tuner/search/guided.hpp"

namespace tilesweep {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;
using Candidates = std::vector<Candidate*>;

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double largest_batch = 32;
constexpr double batch_us = 250'000;

Candidates where(std::vector<Candidate>& candidates, const std::function<bool(const Candidate&)>& wanted) {
  Candidates chosen;
  for (Candidate& candidate : candidates) {
    if (wanted(candidate)) chosen.push_back(&candidate);
  }
  return chosen;
}

void submit(CompilePool& compiler, const Candidates& candidates, CompilePool::Lane lane) {
  for (const Candidate* candidate : candidates) compiler.submit(candidate->recipe->kernels(), lane);
}

double time_of(const Candidate* candidate) {
  return candidate->result && candidate->is_ok() ? candidate->result->time_us : never;
}

/// The named ones until they are done; then all the rest, or those that a guided search proposes.
Candidates next_to_screen(std::vector<Candidate>& candidates, const TuningTask& task, double floor_us) {
  Candidates named = where(candidates, [](const Candidate& c) { return c.named && !c.result; });
  if (!named.empty()) return named;
  if (!task.guided) return where(candidates, [](const Candidate& c) { return !c.result; });
  const Candidates launchable = where(candidates, [](const Candidate& c) { return c.recipe != nullptr; });
  std::vector<Trial> space;
  for (const Candidate* c : launchable) {
    space.push_back({c->blueprints, c->result ? std::optional(time_of(c)) : std::nullopt});
  }
  Candidates proposed;
  for (const std::size_t index : next_trials(space, task.seeds, floor_us))
    proposed.push_back(launchable[index]);
  return proposed;
}

/// The tuning of one problem.
class Tuning {
 public:
  Tuning(Rig& rig, const Operation& operation, const TuningTask& task, const TuningObserver& observer)
      : rig_(rig),
        operation_(operation),
        task_(task),
        observer_(observer),
        candidates_(gather_candidates(operation, task, rig.device.hardware())) {}
  Tuning(const Tuning&) = delete;
  ~Tuning() { rig_.compiler.drop_now(); }

  std::vector<Outcome> run(double floor_us) {
    if (task_.singly) rig_.compiler.drain();
    if (task_.guided &&
        std::ranges::any_of(candidates_, [](const Candidate& c) { return c.recipe != nullptr; })) {
      // What a search could never have tried is no outcome of it.
      std::erase_if(candidates_, [](const Candidate& c) { return !c.recipe && !c.named && c.reported == 0; });
    }
    compile(where(candidates_, [&](const Candidate& c) { return !c.result && (c.named || !task_.guided); }));
    const bool ready = prepare();
    report(where(candidates_, [](const Candidate& c) { return c.result.has_value(); }));
    if (ready) {
      while (screen(next_to_screen(candidates_, task_, floor_us))) {
      }
      decide();
    }
    std::vector<Outcome> outcomes;
    for (const Candidate& candidate : candidates_) candidate.append_outcomes(outcomes);
    return outcomes;
  }

 private:
  void compile(const Candidates& candidates) {
    if (!task_.singly) submit(rig_.compiler, candidates, CompilePool::now);
  }

  /// Returns whether there is anything to launch.
  bool prepare() {
    const Candidates open = where(candidates_, [](const Candidate& c) { return !c.result || c.is_ok(); });
    if (open.empty()) return false;
    try {
      rig_.prepare(operation_, task_);
      return true;
    } catch (const OutOfMemory& error) {
      for (Candidate* candidate : open) {
        if (!candidate->result) candidate->fail(Status::refused, error.what());
      }
      return false;
    }
  }

  void report(std::span<Candidate* const> candidates) {
    std::vector<Outcome> outcomes;
    for (Candidate* candidate : candidates) {
      candidate->append_outcomes(outcomes, candidate->reported);
      candidate->reported = candidate->blueprints.size();
    }
    if (observer_.finished && !outcomes.empty()) observer_.finished(outcomes, rig_.sensors.last());
  }

  /// The named ones that are `ok`, and the fastest few.
  Candidates finalists() {
    Candidates chosen = where(candidates_, &Candidate::is_ok);
    std::ranges::stable_sort(chosen, {}, time_of);
    const auto slower =
        chosen.begin() + std::min<std::ptrdiff_t>(rig_.settings.finalists, std::ssize(chosen));
    chosen.erase(std::remove_if(slower, chosen.end(), [](const Candidate* c) { return !c->named; }),
                 chosen.end());
    return chosen;
  }

  /// How long one sample of each takes.
  double round_us(const Candidates& chosen) const {
    double total = 1;
    for (const Candidate* candidate : chosen)
      total += std::max<double>(time_of(candidate), rig_.settings.finalist_us);
    return total;
  }

  double left_us() const {
    return task_.deadline ? Microseconds(*task_.deadline - Clock::now()).count() : never;
  }

  /// Returns false where there was nothing to do, or no time for all of it.
  bool screen(const Candidates& queue) {
    if (task_.guided) compile(queue);
    for (std::span rest(queue); !rest.empty();) {
      const Candidates leaders = finalists();
      double size = task_.singly ? 1 : std::clamp(batch_us / cost_us_, 1.0, largest_batch);
      if (!rest.front()->named && !leaders.empty()) {
        // Finalists are verified again, which takes about as long as two samples.
        size =
            std::min(size, (left_us() - round_us(leaders) * (rig_.settings.finalist_samples + 2)) / cost_us_);
        if (size < 1) return false;
      }
      const auto batch = rest.first(std::min(static_cast<std::size_t>(size), rest.size()));
      rest = rest.subspan(batch.size());
      const Clock::time_point start = Clock::now();
      Batch(rig_, observer_, batch).screen(leaders.empty() ? never : time_of(leaders.front()));
      cost_us_ = Microseconds(Clock::now() - start).count() / static_cast<double>(batch.size());
      report(batch);
    }
    return !queue.empty();
  }

  void decide() {
    Candidates all;
    // A finalist can still fail, as one with a race may. If all do, the next ones get their turn.
    do {
      const Candidates chosen = finalists();
      if (chosen.empty()) break;
      compile(chosen);
      const TimingSettings& settings = rig_.settings;
      const double fewest = std::min(settings.screening_samples, settings.finalist_samples);
      const auto samples = static_cast<int>(
          std::clamp<double>(left_us() / round_us(chosen), fewest, settings.finalist_samples));
      const std::size_t size = task_.singly ? 1 : chosen.size();
      for (std::size_t i = 0; i < chosen.size(); i += size) {
        Batch(rig_, observer_, std::span(chosen).subspan(i, size)).decide(samples);
      }
      all.insert(all.end(), chosen.begin(), chosen.end());
    } while (std::ranges::none_of(all, &Candidate::is_ok));
    report(all);
  }

  Rig& rig_;
  const Operation& operation_;
  const TuningTask& task_;
  const TuningObserver& observer_;
  std::vector<Candidate> candidates_;
  /// What a candidate of the last batch took, all told. The first batch has three.
  double cost_us_ = batch_us / 3.5;
};

}  // namespace

struct Tuner::State {
  State(std::shared_ptr<Device> shared, const TimingSettings& settings)
      : device(std::move(shared)), rig(*device, settings) {}

  std::shared_ptr<Device> device;
  Rig rig;
  std::optional<Ceilings> ceilings;
};

Tuner::Tuner(std::shared_ptr<Device> device, const TimingSettings& settings)
    : state_(std::make_unique<State>(std::move(device), settings)) {}

Tuner::~Tuner() = default;

const Ceilings& Tuner::ceilings() {
  std::optional<Ceilings>& ceilings = state_->ceilings;
  if (ceilings) return *ceilings;
  compile_ceilings_ahead();
  return ceilings.emplace(measure_ceilings(*state_->device, state_->rig.timer()));
}

void Tuner::compile_ceilings_ahead() { state_->rig.compiler.submit(ceiling_kernels(), CompilePool::now); }

void Tuner::compile_ahead(const Operation& operation, const TuningTask& task) {
  if (task.singly || state_->device->hardware().is_cpu()) return;
  state_->rig.compiler.submit(operation.reference_kernels(), CompilePool::now);
  std::vector<Candidate> candidates = gather_candidates(operation, task, state_->device->hardware());
  const auto is_seed = [&](const Candidate& c) {
    return std::ranges::find_first_of(c.blueprints, task.seeds) != c.blueprints.end();
  };
  submit(state_->rig.compiler,
         where(candidates,
               [&](const Candidate& c) { return !c.result && (!task.guided || c.named || is_seed(c)); }),
         CompilePool::later);
}

std::vector<Outcome> Tuner::tune(const Operation& operation, const TuningTask& task,
                                 const TuningObserver& observer) {
  if (observer.in_flight) observer.in_flight(Activity::preparing, {});
  // A warm launch is not bound by memory, so the floor says nothing of it.
  const bool has_floor = task.guided && state_->rig.settings.cache == CacheMode::cold;
  const double floor = has_floor ? floor_us(task.problem.work(), ceilings()) : 0;
  return Tuning(state_->rig, operation, task, observer).run(floor);
}

const Outcome* find_winner(std::span<const Outcome> outcomes) {
  const Outcome* winner = nullptr;
  for (const Outcome& outcome : outcomes) {
    const Measurement& measurement = outcome.measurement;
    if (measurement.status != Status::ok || !measurement.finalist) continue;
    if (winner == nullptr || measurement.time_us < winner->measurement.time_us) winner = &outcome;
  }
  return winner;
}

}  // namespace tilesweep
