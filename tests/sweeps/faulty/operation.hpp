#pragma once

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep::test {

/// A blueprint with one of these as its `rows` has that fault.
enum Fault {
  segfaults = 101,
  hangs = 102,
  aborts_the_compiler = 103,
  writes_nothing = 104,
  breaks_the_device = 105,
  does_not_compile = 106,
  /// Where it can create the file $FAULTY_MARKER, as a crash that has another cause does.
  segfaults_once = 107,
  traps_on_a_gpu = 108,
  /// Runs for 3 s.
  overruns_on_a_gpu = 109,
};

/// The reference of a problem with this `n` crashes.
inline constexpr int batch_without_reference = 13;

/// The problem's operation with those faults. Each launch also sleeps for $FAULTY_DELAY_US, unless its `rows`
/// are $FAULTY_PROMPT_ROWS.
const Operation& faulty_operation(const Problem& problem);

}  // namespace tilesweep::test
