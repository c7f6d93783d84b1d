#pragma once

#include <chrono>
#include <string>

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Tells from a device's sensors whether times that were just taken can be trusted.
class SensorWatch {
 public:
  explicit SensorWatch(const Device& device) : device_(device) {}

  /// "throttled: power_cap", or "" where all is well. Unless `afresh`, it answers from the last reading
  /// where a new one would make the sensors cost more than a twentieth of the time.
  std::string disturbance(bool afresh);
  const Sensors& last() const { return last_; }

  /// Set by the caller where measuring again did not help; cleared by the next good reading.
  bool chronic = false;

 private:
  const Device& device_;
  Sensors last_;
  std::chrono::steady_clock::time_point next_reading_;
};

}  // namespace tilesweep
