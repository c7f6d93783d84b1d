#include "tilesweep/tuner/strategy.hpp"

#include <algorithm>
#include <array>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {

Strategy Strategy::parse(std::string_view text) {
  if (text.empty()) return {};
  if (text.find('=') != text.npos) {
    Strategy strategy(forced);
    strategy.blueprint = split_words(text);
    return strategy;
  }
  constexpr std::array<std::string_view, 4> names{"table", "throughput", "latency", "autotune"};
  const auto found = std::find(names.begin(), names.end(), lower_case(text));
  if (found == names.end()) {
    throw InputError(unknown_name_message("strategy", text, names) + ", or a blueprint's key=value words");
  }
  return static_cast<Kind>(found - names.begin());
}

}  // namespace tilesweep
