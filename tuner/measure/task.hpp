#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tilesweep/cost_model/measurement.hpp"
#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

/// What became of one blueprint.
struct Outcome {
  Blueprint blueprint;
  Measurement measurement;
  /// The blueprint that resolves to the same launch, and whose measurement this is.
  std::optional<Blueprint> alias_of;
};

/// One problem to tune.
struct TuningTask {
  Problem problem;
  /// The space. One that is given twice, here or below, has one outcome.
  std::vector<Blueprint> blueprints;
  /// Always measured, first and as finalists: the intents and the table's pick.
  std::vector<Blueprint> finalists;
  /// Outcomes from before an interruption, `crashed` and `timeout` included. They are not screened or
  /// reported again, unless they become finalists; those that failed, and their aliases, are never launched.
  std::vector<Outcome> known;

  /// Measures only a part of the space, starting near `seeds`; see tuner/search/seeds.hpp.
  bool guided = false;
  std::vector<Blueprint> seeds;
  /// Screening stops in time for the finalists to end by then. The named ones are measured however late it
  /// is.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// One blueprint in flight at a time, and no compiling in the background, to find the cause of a crash.
  bool singly = false;
  Conditions conditions;
};

enum class Activity { preparing, compiling, running };

/// Each may be empty. They are called on the thread that tunes, and an exception from one ends the tuning.
struct TuningObserver {
  /// Before each batch, and so at least once a second while all is well. `preparing` names no blueprint.
  std::function<void(Activity, std::span<const Blueprint>)> in_flight;
  /// After each batch. A finalist comes twice: the later outcome, with `finalist` set, replaces the earlier.
  /// All finalists come in the last call. The sensors were read as the batch ended.
  std::function<void(std::span<const Outcome>, const Sensors&)> finished;
};

/// The fastest `ok` finalist, the first among equals, or null.
const Outcome* find_winner(std::span<const Outcome> outcomes);

}  // namespace tilesweep
