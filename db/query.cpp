#include "tilesweep/db/query.hpp"

#include <sqlite3.h>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {
namespace {

/// Returns the text of the only statement. SQLite would run the first of several, and ignore the rest.
std::string only_query(Connection& connection, const std::string& sql) {
  std::string query;
  for (const char* rest = sql.c_str(); *rest != '\0';) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(connection.handle(), rest, -1, &prepared, &rest) != SQLITE_OK) connection.fail();
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, &sqlite3_finalize);
    if (!statement) continue;
    if (!query.empty()) throw InputError("the query holds more than one statement; give one");
    if (sqlite3_stmt_readonly(prepared) == 0 || sqlite3_column_count(prepared) == 0) {
      throw InputError("sql is read-only: the statement must be a query, such as a SELECT");
    }
    query = sqlite3_sql(prepared);
  }
  if (query.empty()) throw InputError("the query is empty");
  return query;
}

}  // namespace

void print_query(const Reader& reader, const std::string& sql, Format format, std::ostream& out) {
  Rows rows = reader.connection().query(only_query(reader.connection(), sql));
  // Most errors come with the first row, and then nothing has been printed.
  bool more = rows.next();
  Printer printer(out, format, rows.names());
  for (; more; more = rows.next()) printer.row(rows.cells());
  printer.finish();
}

}  // namespace tilesweep::db
