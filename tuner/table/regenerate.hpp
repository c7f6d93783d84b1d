#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "tilesweep/tuner/fit/swept.hpp"

namespace tilesweep {

struct Regenerated {
  std::string header;
  /// For people: what each section holds, how well it generalises, and what changed.
  std::string report;
  bool differs = true;
};

/// The next contents of `file`, which is read but not written. Throws InputError if it exists and is no
/// table.
Regenerated regenerate_table(std::span<const SweptOperation> swept, const std::filesystem::path& file);

}  // namespace tilesweep
