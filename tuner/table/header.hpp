#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tilesweep/tuner/table/section.hpp"

namespace tilesweep {

/// The self-contained constexpr header that Table::from() takes. Equal sections give equal bytes.
std::string write_header(std::span<const TableSection> sections);

/// The inverse. Throws InputError, naming `file` and the line, for text that write_header() did not make.
std::vector<TableSection> read_header(std::string_view text, std::string_view file);

}  // namespace tilesweep
