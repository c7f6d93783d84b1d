#pragma once

#include "tilesweep/tuner/selector.hpp"

namespace tilesweep {

struct ShortList {
  static constexpr std::size_t most = 8;

  /// Launchable and with distinct launches. The table's pick is the first.
  std::vector<Blueprint> blueprints;
  /// The floor that the table's entries for this device model imply, or 0. Measuring the device's ceilings
  /// would take longer than the tuning.
  double floor_us = 0;
};

/// The table's pick, the winners of the most similar swept problems, the intents, and then the pick's
/// neighbours in the operation's space. A pure function.
ShortList short_list(const Problem& problem, const Hardware& hardware, const Table& table,
                     const Conditions& conditions);

}  // namespace tilesweep
