#pragma once

#include <map>

#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/table/table.hpp"

namespace tilesweep {

/// A section with its text parsed, for lookups that allocate nothing. The section must outlive it.
class SectionIndex {
 public:
  SectionIndex(const TableSection& section, const RegisteredOperation& registered);

  TableMatch find(const Problem& problem) const;
  /// The tree's answer, whether or not the problem has an entry.
  std::span<const TablePick* const> predict(const Problem& problem) const;

 private:
  struct Row {
    Record problem;
    const TableEntry* entry;
    const TablePick* pick;
  };
  struct Slot {
    std::uint32_t tag = 0;
    std::int32_t row = -1;
  };
  /// A leaf has no feature, and `next` is its place in `leaves_`.
  struct Node {
    std::int32_t feature = -1;
    float at_most = 0;
    std::int32_t next = 0;
  };

  const TablePick* intern(const std::string& blueprint);
  void index_entries();
  bool index_tree();

  const TableSection& section_;
  const RegisteredOperation& registered_;
  std::map<std::string_view, TablePick> picks_;
  std::vector<Row> rows_;
  /// Open addressing over `rows_`; a power of two, and never full.
  std::vector<Slot> slots_;
  std::vector<Node> nodes_;
  std::vector<std::vector<const TablePick*>> leaves_;
};

}  // namespace tilesweep
