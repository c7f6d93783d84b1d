#pragma once

#include "tilesweep/tuner/selector.hpp"

namespace tilesweep {

struct ShortList {
  /// On a GPU a kernel takes hundreds of times as long to compile as a launch of it takes to time.
  static constexpr std::size_t most_kernels = 6;
  static constexpr std::size_t most_launches = 64;
  static constexpr std::size_t most_cpu_launches = 8;

  /// Launchable and with distinct launches. The table's pick is the first.
  std::vector<Blueprint> blueprints;
  /// The floor that the table's entries for this device model imply, or 0. Measuring the device's ceilings
  /// would take longer than the tuning.
  double floor_us = 0;
};

/// The table's pick, the winners of the most similar swept problems, the intents, and then the pick's
/// neighbours in the operation's space, as far as they need few kernels between them. A pure function.
ShortList short_list(const Problem& problem, const Hardware& hardware, const Table& table,
                     const Conditions& conditions);

}  // namespace tilesweep
