#pragma once

#include <array>
#include <string_view>

namespace tilesweep::db {

/// T4's `invalidity` for each Status, in its order.
inline constexpr std::array<std::string_view, 6> t4_invalidities{"correct", "constraints", "correctness",
                                                                 "compile", "runtime",     "timeout"};

}  // namespace tilesweep::db
