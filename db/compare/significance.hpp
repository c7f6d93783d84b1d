#pragma once

#include <cstdint>
#include <span>

namespace tilesweep::db {

/// The chance that Student's t exceeds `t`.
double student_tail(double t, int degrees_of_freedom);

/// The one-sided p-value of "`slow` takes more than `allowance` times as long as `fast`", by Yuen's test on
/// the logarithms. It trims a fifth from each end, so a stray sample neither makes nor hides a difference.
/// Each side needs two samples.
double slower_p_value(std::span<const std::int64_t> slow, std::span<const std::int64_t> fast,
                      double allowance);

/// The largest p-value that is a discovery by Benjamini and Hochberg's rule, or -1 where none is. `tests`
/// also counts those whose p-values are left out.
double discovery_threshold(std::span<const double> p_values, std::int64_t tests, double false_discovery_rate);

}  // namespace tilesweep::db
