#include "tilesweep/cost_model/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace tilesweep {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

double geometric_mean(std::span<const double> ratios) {
  double logs = 0;
  for (const double ratio : ratios) logs += std::log(ratio);
  return ratios.empty() ? 1 : std::exp(logs / static_cast<double>(ratios.size()));
}

Measurement summarise(std::span<const double> samples_us) {
  Measurement measurement;
  for (const double sample : samples_us) {
    measurement.samples_ns.push_back(std::max<std::int64_t>(std::llround(sample * 1e3), 1));
  }
  std::vector<double> values(measurement.samples_ns.begin(), measurement.samples_ns.end());
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  measurement.time_us = middle / 1e3;
  measurement.noise = 1.4826 * median(values) / middle;
  return measurement;
}

}  // namespace tilesweep
