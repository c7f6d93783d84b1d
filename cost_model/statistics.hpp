#pragma once

#include <span>
#include <vector>

#include "tilesweep/cost_model/measurement.hpp"

namespace tilesweep {

/// There must be at least one value.
double median(std::vector<double> values);

/// 1 where there is no ratio.
double geometric_mean(std::span<const double> ratios);

/// An `ok` measurement from samples in microseconds. Its noise is the median absolute deviation, scaled to
/// equal the standard deviation of normal samples, over the median: one stray sample moves neither figure.
Measurement summarise(std::span<const double> samples_us);

}  // namespace tilesweep
