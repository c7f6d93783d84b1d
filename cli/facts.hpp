#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tilesweep::cli {

using Fact = std::pair<std::string, std::variant<std::int64_t, double, std::string>>;

/// Prints one `name  value` a line, or a JSON object.
void print_facts(const std::vector<Fact>& facts, bool json);

}  // namespace tilesweep::cli
