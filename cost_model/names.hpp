#pragma once

#include <cstddef>
#include <string>

namespace tilesweep {

/// The text form of an enum that has a function `choice_names(Enum)` beside it.
template <class Enum>
std::string choice_name(Enum value) {
  return std::string(choice_names(value)[static_cast<std::size_t>(value)]);
}

}  // namespace tilesweep
