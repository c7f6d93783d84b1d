#include "tilesweep/db/store/encoding.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/words.hpp"

namespace tilesweep::db {
namespace {

constexpr std::array<std::string_view, 3> platform_names{"cpu", "nvidia", "amd"};

constexpr std::array<std::pair<const char*, std::int64_t Hardware::*>, 9> limits{{
    {"multiprocessors", &Hardware::multiprocessors},
    {"plane_size", &Hardware::plane_size},
    {"max_units", &Hardware::max_units},
    {"shared_bytes", &Hardware::shared_bytes},
    {"max_cubes_x", &Hardware::max_cubes_x},
    {"max_cubes_y", &Hardware::max_cubes_y},
    {"max_grid_units_x", &Hardware::max_grid_units_x},
    {"last_level_cache_bytes", &Hardware::last_level_cache_bytes},
    {"memory_bytes", &Hardware::memory_bytes},
}};

template <class Enum>
Enum read_choice(std::string_view what, std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError("in the database: " + unknown_name_message(what, name, names));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string platform_name(Platform platform) {
  return std::string(platform_names.at(static_cast<std::size_t>(platform)));
}

std::string limits_json(const Hardware& hardware) {
  nlohmann::ordered_json object;
  for (const auto& [name, member] : limits) object[name] = hardware.*member;
  return object.dump();
}

Hardware read_hardware(std::string model, std::string architecture, std::string_view platform,
                       const std::string& limits_text) {
  Hardware hardware{std::move(model), std::move(architecture)};
  if (!platform.empty()) hardware.platform = read_choice<Platform>("platform", platform, platform_names);
  const auto object = nlohmann::ordered_json::parse(limits_text);
  for (const auto& [name, member] : limits) hardware.*member = object.value(name, hardware.*member);
  return hardware;
}

std::string rates_json(const std::array<double, 3>& rates) {
  auto object = nlohmann::ordered_json::object();
  for (std::size_t dtype = 0; dtype < rates.size(); ++dtype) {
    if (rates[dtype] > 0) object[std::string(dtype_names[dtype])] = rates[dtype];
  }
  return object.dump();
}

std::array<double, 3> read_rates(const std::string& json) {
  const auto object = nlohmann::ordered_json::parse(json);
  std::array<double, 3> rates{};
  for (std::size_t dtype = 0; dtype < rates.size(); ++dtype) {
    rates[dtype] = object.value(std::string(dtype_names[dtype]), 0.0);
  }
  return rates;
}

std::string keys_json(std::string_view words) {
  auto object = nlohmann::ordered_json::object();
  for (const auto& [key, value] : split_words(words)) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (error == std::errc() && end == value.data() + value.size()) {
      object[key] = number;
    } else if (value == "true" || value == "false") {
      object[key] = value == "true";
    } else {
      object[key] = value;
    }
  }
  return object.dump();
}

std::string samples_json(const std::vector<std::int64_t>& samples_ns) {
  return fmt::format("[{}]", fmt::join(samples_ns, ","));
}

std::vector<std::int64_t> read_samples(std::string_view json) {
  std::vector<std::int64_t> samples;
  for (std::size_t at = 0; (at = json.find_first_of("0123456789", at)) != json.npos;) {
    std::from_chars(json.data() + at, json.data() + json.size(), samples.emplace_back());
    at = json.find(',', at);
  }
  return samples;
}

Status read_status(std::string_view name) { return read_choice<Status>("status", name, status_names); }
Dtype read_dtype(std::string_view name) { return read_choice<Dtype>("dtype", name, dtype_names); }

std::string utc_now() { return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace tilesweep::db
