#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "cli_support/run_command.hpp"
#include "db/made_up_sweep.hpp"
#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/db/query.hpp"
#include "tilesweep/db/store/format.hpp"

namespace tilesweep::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

inline auto refuses(const std::string& reason) {
  return testing::ThrowsMessage<InputError>(HasSubstr(reason));
}

/// The rows as CSV with no header, joined by '|'.
inline std::string rows_of(const std::string& file, const std::string& query) {
  std::ostringstream out;
  db::print_query(db::Reader(file), query, db::Format::csv, out);
  std::string rows = out.str().substr(out.str().find('\n') + 1);
  if (!rows.empty()) rows.pop_back();
  std::replace(rows.begin(), rows.end(), '\n', '|');
  return rows;
}

/// Runs statements on any SQLite file, as another program would.
inline void change(const std::string& file, const std::string& script) {
  db::Connection(file, db::Connection::Mode::create, std::chrono::seconds(5)).run_script(script);
}

struct DatabaseTest : testing::Test {
  std::string rows(const std::string& query) const { return rows_of(file, query); }

  /// Runs the command on `file`.
  Finished run(Strings arguments) const {
    arguments.insert(arguments.end(), {"--db", file});
    return run_tilesweep(std::move(arguments));
  }

  TempFolder folder;
  std::string file = folder / "results.db";
  MadeUpSweep sweep;
};

}  // namespace tilesweep::test
