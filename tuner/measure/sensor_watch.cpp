#include "tilesweep/tuner/measure/sensor_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilesweep {

std::string SensorWatch::disturbance(bool afresh) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  if (afresh || start >= next_reading_) {
    last_ = device_.sensors();
    // The first reading also loads the library, which says nothing of the later ones.
    next_reading_ =
        start + std::min<Clock::duration>(20 * (Clock::now() - start), std::chrono::milliseconds(250));
  }
  if (const std::string reasons = last_.throttle_reasons.value_or(""); !reasons.empty()) {
    return "throttled: " + reasons;
  }
  if (const int others = last_.other_processes.value_or(0); others > 0) {
    return fmt::format("other processes on the device: {}", others);
  }
  chronic = false;
  return "";
}

}  // namespace tilesweep
