#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

/// Numbers derived from a problem, on which a table's tree may branch beside the problem's own keys.
/// Tables store their names, so a feature whose meaning changes needs a new name.
struct DerivedFeatures {
  static constexpr std::size_t most = 24;

  std::span<const std::string_view> names;
  /// Runs in every lookup: it must be quick and allocate nothing.
  void (*compute)(const Problem& problem, float* values) = nullptr;
};

using FeatureValues = std::array<float, DerivedFeatures::most + 2 * Record::max_keys>;

/// The derived features, then two for each key: "in.h" and "in.w", or "c" and an empty name.
std::vector<std::string> feature_names(const ProblemType& type, const DerivedFeatures& derived);

/// In the order of feature_names().
inline void compute_features(const Problem& problem, const DerivedFeatures& derived, FeatureValues& values) {
  if (derived.compute != nullptr) derived.compute(problem, values.data());
  std::size_t index = derived.names.size();
  for (const Value& value : problem.record().values()) {
    values[index++] = static_cast<float>(value.h);
    values[index++] = static_cast<float>(value.w);
  }
}

}  // namespace tilesweep
