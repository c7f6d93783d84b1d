#pragma once

#include <span>
#include <vector>

#include "tilesweep/cost_model/record.hpp"

namespace tilesweep {

/// How unlike two values of a key are: 0 or 1 for a choice, and octaves for a number.
double value_distance(const Field& field, Value a, Value b);
/// The sum of that over the keys of two records of one schema.
double record_distance(const Record& a, const Record& b);

/// A Gaussian process over a fixed set of blueprints. It learns one observation at a time, in time
/// proportional to the blueprints times the observations so far.
class Surrogate {
 public:
  /// Before any observation, every blueprint has mean 0 and deviation 1.
  explicit Surrogate(std::vector<const Blueprint*> points);

  void observe(std::size_t index, double value);
  double mean(std::size_t index) const { return mean_[index]; }
  /// By how much the value there is expected to fall below `best`.
  double expected_gain(std::size_t index, double best) const;

 private:
  std::vector<const Blueprint*> points_;
  std::vector<double> mean_;
  std::vector<double> variance_;
  /// Columns of the Cholesky factor, one for each observation, extended to all points.
  std::vector<std::vector<double>> factors_;
};

}  // namespace tilesweep
