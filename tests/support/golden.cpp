#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/cases.hpp"

namespace tilesweep::testing {

std::vector<Case> golden_cases(std::string_view operation) {
  const std::string path = fmt::format("tests/golden/{}.jsonl", operation);
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + " is missing: run the tests from the project's root");
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);) {
    const auto json = nlohmann::json::parse(line);
    std::vector<Values> inputs;
    for (const char* name : {"input", "weight", "bias"}) {
      if (json.contains(name)) inputs.push_back(json[name]["data"].get<Values>());
    }
    const auto expected = json["expected"]["data"].get<Values>();
    for (const std::string_view layout : layout_names) {
      for (const std::string_view dtype : dtype_names) {
        const std::string text =
            fmt::format("{} dtype={} layout={}", json["problem"].get<std::string>(), dtype, layout);
        cases.push_back({parse_problem(text), inputs, expected});
      }
    }
  }
  return cases;
}

}  // namespace tilesweep::testing
