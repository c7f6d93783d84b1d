#include "tilesweep/tuner/search/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tilesweep {
namespace {

constexpr double noise_variance = 0.01;

double covariance(const Blueprint& a, const Blueprint& b) { return std::exp(-record_distance(a, b) / 4); }

}  // namespace

double value_distance(const Field& field, Value a, Value b) {
  if (a == b) return 0;
  if (field.kind == FieldKind::choice || field.kind == FieldKind::boolean) return 1;
  // 0 is `auto` or "none", and counts as half of 1.
  const auto octaves = [](std::int64_t x, std::int64_t y) {
    return std::abs(std::log2(std::max<double>(x, 0.5) / std::max<double>(y, 0.5)));
  };
  return octaves(a.h, b.h) + octaves(a.w, b.w);
}

double record_distance(const Record& a, const Record& b) {
  double total = 0;
  for (std::size_t key = 0; key < a.schema().size(); ++key) {
    total += value_distance(a.schema()[key], a.values()[key], b.values()[key]);
  }
  return total;
}

Surrogate::Surrogate(std::vector<const Blueprint*> points)
    : points_(std::move(points)), mean_(points_.size(), 0), variance_(points_.size(), 1) {}

void Surrogate::observe(std::size_t index, double value) {
  std::vector<double> column(points_.size());
  for (std::size_t i = 0; i < column.size(); ++i) column[i] = covariance(*points_[i], *points_[index]);
  for (const std::vector<double>& factor : factors_) {
    for (std::size_t i = 0; i < column.size(); ++i) column[i] -= factor[i] * factor[index];
  }
  const double pivot = std::sqrt(variance_[index] + noise_variance);
  const double surprise = (value - mean_[index]) / pivot;
  for (std::size_t i = 0; i < column.size(); ++i) {
    column[i] /= pivot;
    mean_[i] += column[i] * surprise;
    variance_[i] = std::max(variance_[i] - column[i] * column[i], 1e-12);
  }
  factors_.push_back(std::move(column));
}

double Surrogate::expected_gain(std::size_t index, double best) const {
  const double deviation = std::sqrt(variance_[index]);
  const double z = (best - mean_[index]) / deviation;
  return deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 +
                      std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
}

}  // namespace tilesweep
