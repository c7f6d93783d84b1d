#pragma once

#include <string>

#include "tilesweep/cost_model/measurement.hpp"

namespace tilesweep {

/// What a recorded time depends on, besides the device and the kernel.
struct TimingSettings {
  CacheMode cache = CacheMode::cold;
  /// Samples of every blueprint, of one that is near the best so far, and of a finalist.
  int screening_samples = 3;
  int leader_samples = 7;
  int finalist_samples = 11;
  /// A sample repeats the launch for about this long.
  int screening_us = 100;
  int finalist_us = 500;
  /// The fastest blueprints that become finalists, besides those that the caller names.
  int finalists = 4;
  /// A cold launch meets its buffers again only after this many times the last-level cache.
  int cache_multiple = 4;

  /// `key=value` words. Times are comparable where these are equal.
  std::string text() const;
  bool operator==(const TimingSettings&) const = default;
};

}  // namespace tilesweep
