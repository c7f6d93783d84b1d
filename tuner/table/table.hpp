#pragma once

#include <memory>
#include <span>
#include <utility>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/cost_model/problem.hpp"
#include "tilesweep/tuner/table/section.hpp"

namespace tilesweep {

/// A blueprint that a table names, or why this build does not understand it.
using TablePick = OrRefusal<Blueprint>;

/// What a table holds for one problem. It points into the table.
struct TableMatch {
  /// Of the device's model, else of its architecture, else null.
  const TableSection* section = nullptr;
  /// Null where the problem was not swept.
  const TableEntry* entry = nullptr;
  /// Best first. The hardware may refuse any of them.
  std::span<const TablePick* const> picks;
};

/// Tuned blueprints. Cheap to copy, and safe from many threads.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<TableSection> sections);

  /// From the `tilesweep_table::table` of a header that `tilesweep emit` wrote.
  template <class Generated>
  static Table from(const Generated& generated);

  std::span<const TableSection> sections() const;

  /// The first lookup in a section indexes it. Later ones allocate nothing.
  TableMatch find(const Problem& problem, const Hardware& hardware) const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
};

/// The table that the library was built with: see the CMake option TILESWEEP_TABLE.
const Table& default_table();

template <class Generated>
Table Table::from(const Generated& generated) {
  const auto all = [](const auto& list) { return std::span(list.data, list.size); };
  std::vector<TableSection> sections;
  for (const auto& source : all(generated)) {
    TableSection section{
        source.device, source.architecture, source.operation, source.kernel_hash, source.cache, {}, {}, {}};
    for (const auto& entry : all(source.entries)) {
      section.entries.push_back({entry.problem, entry.blueprint, entry.time_us});
    }
    for (const char* blueprint : all(source.blueprints)) section.blueprints.emplace_back(blueprint);
    for (const auto& node : all(source.tree)) {
      section.tree.push_back({node.feature, static_cast<float>(node.at_most), std::to_array(node.ranking)});
    }
    sections.push_back(std::move(section));
  }
  return Table(std::move(sections));
}

}  // namespace tilesweep
