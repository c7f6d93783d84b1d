#pragma once

#include "tilesweep/tuner/measure/candidates.hpp"
#include "tilesweep/tuner/measure/compile_pool.hpp"
#include "tilesweep/tuner/measure/sensor_watch.hpp"
#include "tilesweep/tuner/measure/timer.hpp"
#include "tilesweep/tuner/measure/verify.hpp"

namespace tilesweep {

/// What outlasts the tuning of one problem.
class Rig {
 public:
  /// Only starts to compile what the verifier and the timer need, so that a task's kernels overlap with it.
  Rig(Device& device, const TimingSettings& settings);

  Verifier& verifier() { return verifier_ ? *verifier_ : verifier_.emplace(device); }
  Timer& timer() { return timer_ ? *timer_ : timer_.emplace(device, settings.cache_multiple); }
  /// Makes both ready for a problem. Throws OutOfMemory.
  void prepare(const Operation& operation, const TuningTask& task);

  Device& device;
  const TimingSettings settings;
  SensorWatch sensors{device};
  CompilePool compiler{device};

 private:
  std::optional<Verifier> verifier_;
  std::optional<Timer> timer_;
};

/// A few candidates of the problem that the rig is prepared for, which are in flight together.
class Batch {
 public:
  /// Compiles, loads and verifies. Those that fail get their result, and take no further part.
  Batch(Rig& rig, const TuningObserver& observer, std::span<Candidate* const> candidates);

  /// Gives each a result from a few short samples, and a few more where it comes near `best_us`.
  void screen(double best_us);
  /// Gives each a finalist's result, from fresh long samples.
  void decide(int samples);

 private:
  struct Entry {
    Candidate* candidate;
    std::unique_ptr<Launcher> launcher;
    Series series;
  };

  void load(Candidate& candidate);
  void verify();
  void announce(Activity activity) const;
  /// Calls `take` on all, and at most twice more where the device was disturbed or the samples scatter.
  void measure_steadily(bool finalists, const std::function<void(std::span<Series* const>)>& take);

  Rig& rig_;
  const TuningObserver& observer_;
  std::vector<Blueprint> in_flight_;
  std::vector<Entry> entries_;
  std::chrono::steady_clock::time_point next_announcement_;
};

}  // namespace tilesweep
