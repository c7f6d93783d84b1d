#include "tilesweep/tuner/table/table.hpp"

namespace tilesweep {
// An application that links this library may have a table of its own, with the same names.
namespace {
#include TILESWEEP_TABLE
}  // namespace

const Table& default_table() {
  static const Table table = Table::from(tilesweep_table::table);
  return table;
}

}  // namespace tilesweep
