#include "tilesweep/tuner/measure/rig.hpp"

#include <algorithm>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/kernels/backends/gpu_timer.hpp"
#include "tilesweep/kernels/harness/probes.hpp"

namespace tilesweep {
namespace {

constexpr int most_repeats = 2;
constexpr double most_noise = 0.05;
/// A leader takes at most this many times as long as the best.
constexpr double leader_margin = 1.05;

const char* own_trouble(const Series& series, const Measurement& result) {
  // Threads that wait for each other's time slices give times that are far too long, and yet steady.
  if (2 * series.interrupted > series.samples_us.size()) return "other work took the processor's cores";
  return result.noise > most_noise ? "the samples scatter" : "";
}

}  // namespace

Rig::Rig(Device& device, const TimingSettings& settings) : device(device), settings(settings) {
  compiler.submit(CheckKernels::specs(), CompilePool::now);
  compiler.submit(std::array{StreamKernel::spec(), empty_probe_spec(), gate_kernel()}, CompilePool::now);
}

void Rig::prepare(const Operation& operation, const TuningTask& task) {
  const auto attempt = [&] {
    verifier().set_problem(operation, task.problem, task.conditions.alignment);
    timer().set_buffers(task.problem.tensors(), task.problem.work(), settings.cache,
                        task.conditions.alignment);
  };
  try {
    attempt();
  } catch (const OutOfMemory&) {
    // What earlier problems left may be all that is in the way.
    verifier().release();
    timer().release();
    attempt();
  }
}

Batch::Batch(Rig& rig, const TuningObserver& observer, std::span<Candidate* const> candidates)
    : rig_(rig), observer_(observer) {
  for (const Candidate* candidate : candidates) in_flight_.push_back(candidate->blueprints.front());
  for (Candidate* candidate : candidates) load(*candidate);
  if (!entries_.empty()) verify();
}

void Batch::announce(Activity activity) const {
  if (observer_.in_flight) observer_.in_flight(activity, in_flight_);
}

void Batch::load(Candidate& candidate) {
  using Clock = std::chrono::steady_clock;
  if (const Clock::time_point now = Clock::now(); now >= next_announcement_) {
    announce(Activity::compiling);
    next_announcement_ = now + std::chrono::milliseconds(100);
  }
  rig_.compiler.wait(candidate.recipe->kernels());
  try {
    rig_.verifier().reserve_workspace(candidate.recipe->workspace_bytes());
    auto loaded = candidate.recipe->load(rig_.device);
    if (auto* refusal = std::get_if<Refusal>(&loaded))
      return candidate.fail(Status::refused, refusal->reason);
    entries_.push_back({&candidate, std::move(std::get<std::unique_ptr<Launcher>>(loaded))});
  } catch (const CompileError& error) {
    candidate.fail(Status::compile_error, error.what());
  } catch (const OutOfMemory& error) {
    candidate.fail(Status::refused, error.what());
  }
}

void Batch::verify() {
  announce(Activity::running);
  std::vector<Verifier::Subject> subjects;
  subjects.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    subjects.push_back({entry.launcher.get(), entry.candidate->recipe->workspace_bytes()});
  }
  const std::vector<Verifier::Finding> findings = rig_.verifier().check_all(subjects);
  std::vector<Entry> right;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    Candidate& candidate = *entries_[i].candidate;
    if (const auto& fault = findings[i].fault) {
      candidate.fail(Status::wrong, *fault);
      continue;
    }
    entries_[i].series = {
        .launch = [launcher = subjects[i].launcher](const Arguments& arguments,
                                                    Stream stream) { launcher->launch(arguments, stream); },
        .workspace = rig_.verifier().reserve_workspace(subjects[i].workspace_bytes),
        .expected_us = candidate.result ? candidate.result->time_us
                                        : std::max(findings[i].rough_us - rig_.timer().overhead_us(), 0.1)};
    right.push_back(std::move(entries_[i]));
  }
  entries_ = std::move(right);
}

void Batch::measure_steadily(bool finalists, const std::function<void(std::span<Series* const>)>& take) {
  std::vector<Entry*> pending;
  pending.reserve(entries_.size());
  for (Entry& entry : entries_) pending.push_back(&entry);
  for (int repeat = 0; !pending.empty(); ++repeat) {
    announce(Activity::running);
    std::vector<Series*> series(pending.size());
    std::ranges::transform(pending, series.begin(), [](Entry* entry) { return &entry->series; });
    take(series);
    const std::string disturbance = rig_.sensors.disturbance(finalists || repeat > 0);
    bool any_noisy = false;
    for (Entry* entry : pending) {
      Measurement result = summarise(entry->series.samples_us);
      result.span_bytes = rig_.timer().span();
      result.finalist = finalists;
      result.message = disturbance.empty() ? own_trouble(entry->series, result) : disturbance;
      result.noisy = !result.message.empty();
      any_noisy |= result.noisy;
      entry->candidate->set_result(std::move(result));
    }
    // A disturbance that outlasts the repeats would otherwise triple the whole sweep, to no use.
    if (repeat == most_repeats) rig_.sensors.chronic = !disturbance.empty();
    if (!any_noisy || repeat == most_repeats || (rig_.sensors.chronic && !finalists)) return;
    // Finalists are compared with each other, so they are all taken again.
    if (!finalists)
      std::erase_if(pending, [](const Entry* entry) { return !entry->candidate->result->noisy; });
  }
}

void Batch::screen(double best_us) {
  const TimingSettings& settings = rig_.settings;
  const auto heartbeat = [this] { announce(Activity::running); };
  measure_steadily(false, [&](std::span<Series* const> all) {
    rig_.timer().measure(all, settings.screening_samples, settings.screening_us, heartbeat);
    for (const Series* series : all) best_us = std::min(best_us, series->expected_us);
    std::vector<Series*> leaders;
    std::ranges::copy_if(all, std::back_inserter(leaders), [&](const Series* series) {
      return series->expected_us <= leader_margin * best_us;
    });
    rig_.timer().extend(leaders, std::max(settings.leader_samples - settings.screening_samples, 0),
                        heartbeat);
  });
}

void Batch::decide(int samples) {
  measure_steadily(true, [&](std::span<Series* const> all) {
    rig_.timer().measure(all, samples, rig_.settings.finalist_us, [this] { announce(Activity::running); });
  });
}

}  // namespace tilesweep
