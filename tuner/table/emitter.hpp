#pragma once

#include <optional>

#include "tilesweep/tuner/fit/swept.hpp"
#include "tilesweep/tuner/fit/validation.hpp"
#include "tilesweep/tuner/table/section.hpp"

namespace tilesweep {

/// An entry whose blueprint differs from the current table's.
struct ChangedPick {
  std::string problem;
  std::string before;
  std::string after;
  /// The old pick's time over the new one's; empty where the old pick has no `ok` result.
  std::optional<double> gain;
};

struct EmittedSection {
  /// Fewer problems than this say too little about others, so they get no tree.
  static constexpr std::size_t least_problems_for_tree = 10;

  TableSection section;
  std::vector<ChangedPick> changes;
  bool kept_tree = false;
  /// Empty where there are too few problems. A tree that does worse than `throughput` here is left out.
  std::optional<Validation> validation;
};

/// What `current` has, if it is not null, is kept wherever the new measurements are within noise of it.
EmittedSection emit_section(const SweptOperation& swept, const TableSection* current);

/// For people: the size, the cross-validated slowdowns, and each changed pick.
std::string describe(const EmittedSection& emitted);

/// Whether the section was measured with other kernel source than this build's.
bool is_stale(const TableSection& section);

}  // namespace tilesweep
