#pragma once

#include <memory>

#include "tilesweep/tuner/measure/settings.hpp"
#include "tilesweep/tuner/measure/task.hpp"

namespace tilesweep {

/// Verifies and times blueprints on one device. Keep it across problems: it holds the device memory and the
/// compiling threads. It is for one thread at a time.
class Tuner {
 public:
  explicit Tuner(std::shared_ptr<Device> device, const TimingSettings& settings = {});
  ~Tuner();

  /// Measured on the first call, in about a second. Of the tuning, only guided search needs them.
  const Ceilings& ceilings();
  /// Returns at once, and compiles their kernels before any that compile_ahead() is then given.
  void compile_ceilings_ahead();

  /// Returns at once, and compiles a coming task's kernels in the background, behind those of the current
  /// one. A crash there is not announced through `in_flight`: it recurs when that task's turn comes.
  void compile_ahead(const Operation& operation, const TuningTask& task);

  /// The last outcome of each blueprint that was tried or known. A problem or a workspace that is too large
  /// for the device is `refused`. Throws std::runtime_error where the device fails; it is then unusable.
  std::vector<Outcome> tune(const Operation& operation, const TuningTask& task,
                            const TuningObserver& observer = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilesweep
