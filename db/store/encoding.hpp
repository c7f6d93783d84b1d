#pragma once

#include <string>
#include <string_view>

#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

// How values are spelt in the database's columns.

std::string platform_name(Platform platform);
std::string limits_json(const Hardware& hardware);
Hardware read_hardware(std::string model, std::string architecture, std::string_view platform,
                       const std::string& limits);

/// The positive rates, by the name of their dtype.
std::string rates_json(const std::array<double, 3>& rates);
std::array<double, 3> read_rates(const std::string& json);

/// key=value words as a JSON object, with integers and booleans typed.
std::string keys_json(std::string_view words);

std::string samples_json(const std::vector<std::int64_t>& samples_ns);
/// "" has no samples.
std::vector<std::int64_t> read_samples(std::string_view json);

Status read_status(std::string_view name);
Dtype read_dtype(std::string_view name);

/// As 2027-01-31T23:59:59Z.
std::string utc_now();

}  // namespace tilesweep::db
