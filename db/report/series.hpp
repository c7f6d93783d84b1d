#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

namespace tilesweep::db::report {

using Json = nlohmann::json;

// What the whole page may hold. They are shared among its runs, and keep it under 10 MB.
inline constexpr std::size_t max_points = 5000;
inline constexpr std::size_t max_worst_cases = 600;
inline constexpr std::size_t max_space_results = 150000;
inline constexpr std::size_t max_space_blueprints = 10000;
inline constexpr std::size_t max_history_points = 60000;
inline constexpr std::size_t max_history_runs = 365;

/// Five significant digits print short.
inline Json rounded(std::optional<double> value) {
  if (!value || *value == 0) return value ? Json(0) : Json();
  const double scale = std::pow(10, 4 - std::floor(std::log10(std::abs(*value))));
  return std::round(*value * scale) / scale;
}

/// At most `most` items, evenly spread.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<T> sample;
  sample.reserve(most);
  for (std::size_t index = 0; index < most; ++index)
    sample.push_back(std::move(items[index * items.size() / most]));
  return sample;
}

struct Best {
  std::int64_t trial = 0;
  std::string op;
  std::string problem;
  std::string blueprint;
  double time_us = 0;
  std::optional<double> efficiency;
  std::optional<double> table_us;
  std::int64_t bytes = 0;
  std::int64_t compute_ops = 0;
};

}  // namespace tilesweep::db::report
