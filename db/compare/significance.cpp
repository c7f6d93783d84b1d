#include "tilesweep/db/compare/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace tilesweep::db {
namespace {

struct TrimmedMean {
  double mean = 0;
  double squared_error = 0;
  double degrees_of_freedom = 0;
};

TrimmedMean trimmed_mean_of_logs(std::span<const std::int64_t> samples) {
  std::vector<double> logs;
  for (const std::int64_t sample : samples) logs.push_back(std::log(std::max<std::int64_t>(sample, 1)));
  std::sort(logs.begin(), logs.end());
  const std::ptrdiff_t cut = std::ssize(logs) / 5;
  const auto kept = static_cast<double>(std::ssize(logs) - 2 * cut);
  const double mean = std::accumulate(logs.begin() + cut, logs.end() - cut, 0.0) / kept;

  std::fill_n(logs.begin(), cut, logs[cut]);
  std::fill_n(logs.rbegin(), cut, logs.rbegin()[cut]);
  const double centre = std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size());
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  return {mean, squares / (kept * (kept - 1)), kept - 1};
}

}  // namespace

double student_tail(double t, int degrees_of_freedom) {
  // For whole degrees of freedom, the distribution is a finite series in the cosine of this angle.
  const double angle = std::atan(t / std::sqrt(degrees_of_freedom));
  const double cosine = std::cos(angle);
  const bool odd = degrees_of_freedom % 2 == 1;
  double series = 0;
  double term = odd ? cosine : 1;
  for (int power = odd ? 1 : 0; power <= degrees_of_freedom - 2; power += 2) {
    series += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  const double central =
      odd ? (angle + std::sin(angle) * series) * 2 / std::numbers::pi : std::sin(angle) * series;
  return std::max(0.0, (1 - central) / 2);
}

double slower_p_value(std::span<const std::int64_t> slow, std::span<const std::int64_t> fast,
                      double allowance) {
  const TrimmedMean first = trimmed_mean_of_logs(slow);
  const TrimmedMean second = trimmed_mean_of_logs(fast);
  const double excess = first.mean - second.mean - std::log(allowance);
  const double variance = first.squared_error + second.squared_error;
  if (variance == 0) return excess > 0 ? 0 : 1;
  const auto share = [&](const TrimmedMean& side) {
    return std::pow(side.squared_error / variance, 2) / side.degrees_of_freedom;
  };
  const auto degrees = static_cast<int>(std::lround(1 / (share(first) + share(second))));
  return student_tail(excess / std::sqrt(variance), degrees);
}

double discovery_threshold(std::span<const double> p_values, std::int64_t tests,
                           double false_discovery_rate) {
  std::vector<double> sorted(p_values.begin(), p_values.end());
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t rank = sorted.size(); rank > 0; --rank) {
    if (sorted[rank - 1] * static_cast<double>(tests) <= false_discovery_rate * static_cast<double>(rank)) {
      return sorted[rank - 1];
    }
  }
  return -1;
}

}  // namespace tilesweep::db
