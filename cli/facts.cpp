#include "facts.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace tilesweep::cli {

void print_facts(const std::vector<Fact>& facts, bool json) {
  nlohmann::ordered_json object;
  for (const Fact& fact : facts) {
    std::visit(
        [&](const auto& value) {
          object[fact.first] = value;
          if (!json) fmt::print("{:<15}{}\n", fact.first, value);
        },
        fact.second);
  }
  if (json) fmt::print("{}\n", object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

}  // namespace tilesweep::cli
