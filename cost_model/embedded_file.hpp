#pragma once

#include <span>
#include <string_view>

namespace tilesweep {

/// A source file that the build compiled in. Both views are null-terminated.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace tilesweep
