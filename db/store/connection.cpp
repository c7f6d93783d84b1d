#include "tilesweep/db/store/connection.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <array>
#include <thread>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep::db {

Rows::~Rows() { statement_.tryReset(); }

bool Rows::next() {
  const int code = statement_.tryExecuteStep();
  if (code != SQLITE_ROW && code != SQLITE_DONE) connection_.fail();
  return code == SQLITE_ROW;
}

std::vector<std::string> Rows::names() const {
  std::vector<std::string> names(statement_.getColumnCount());
  for (int column = 0; column < std::ssize(names); ++column) names[column] = statement_.getColumnName(column);
  return names;
}

bool Rows::is_null(int column) const { return statement_.isColumnNull(column); }
std::int64_t Rows::integer(int column) const { return statement_.getColumn(column).getInt64(); }
double Rows::real(int column) const { return statement_.getColumn(column).getDouble(); }
std::string Rows::text(int column) const { return statement_.getColumn(column).getString(); }

std::optional<double> Rows::real_or_null(int column) const {
  return is_null(column) ? std::nullopt : std::optional(real(column));
}

Cell Rows::cell(int column) const {
  const SQLite::Column value = statement_.getColumn(column);
  if (value.isNull()) return {};
  if (value.isInteger()) return value.getInt64();
  if (value.isFloat()) return value.getDouble();
  return value.getString();
}

std::vector<Cell> Rows::cells() const {
  std::vector<Cell> cells(statement_.getColumnCount());
  for (int column = 0; column < std::ssize(cells); ++column) cells[column] = cell(column);
  return cells;
}

Connection::Connection(const std::filesystem::path& file, Mode mode, std::chrono::milliseconds patience)
    : name_(file.string()) {
  constexpr std::array flags{SQLITE_OPEN_READONLY, SQLITE_OPEN_READWRITE,
                             SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE};
  // An absolute path is never taken for ":memory:" or a URI.
  const std::string path = file.empty() ? "" : std::filesystem::absolute(file).string();
  try {
    database_ = std::make_unique<SQLite::Database>(
        path, flags.at(static_cast<std::size_t>(mode)) | SQLITE_OPEN_NOMUTEX, patience.count());
  } catch (const SQLite::Exception& error) {
    throw InputError(fmt::format("{}: {}", name_, error.what()));
  }
}

Connection::~Connection() = default;

sqlite3* Connection::handle() const { return database_->getHandle(); }

void Connection::fail() const {
  const std::string message = fmt::format("{}: {}", name_, database_->getErrorMsg());
  switch (database_->getErrorCode()) {
    case SQLITE_BUSY:
      throw Busy(message);
    case SQLITE_ERROR:
    case SQLITE_CANTOPEN:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_READONLY:
      throw InputError(message);
    default:
      throw std::runtime_error(message);
  }
}

Rows Connection::query(const std::string& sql, std::span<const Cell> parameters) {
  std::unique_ptr<SQLite::Statement>& statement = statements_[sql];
  try {
    if (!statement) statement = std::make_unique<SQLite::Statement>(*database_, sql);
    int index = 0;
    for (const Cell& parameter : parameters) {
      std::visit(
          [&]<class T>(const T& value) {
            if constexpr (std::is_same_v<T, std::monostate>) {
              statement->bind(++index);
            } else {
              statement->bind(++index, value);
            }
          },
          parameter);
    }
  } catch (const SQLite::Exception&) {
    fail();
  }
  return {*this, *statement};
}

std::int64_t Connection::integer(const std::string& sql, Parameters parameters) {
  Rows rows = query(sql, parameters);
  return rows.next() ? rows.integer(0) : 0;
}

std::string Connection::text(const std::string& sql, Parameters parameters) {
  Rows rows = query(sql, parameters);
  return rows.next() ? rows.text(0) : "";
}

std::int64_t Connection::execute(const std::string& sql, std::span<const Cell> parameters) {
  query(sql, parameters).next();
  return sqlite3_changes64(handle());
}

void Connection::run_script(const std::string& sql) {
  if (database_->tryExec(sql) != SQLITE_OK) fail();
}

void Connection::enclose(const char* begin, const std::function<void()>& work) {
  run_script(begin);
  try {
    work();
    run_script("COMMIT");
  } catch (...) {
    // After a full disk, SQLite may have rolled back by itself.
    database_->tryExec("ROLLBACK");
    throw;
  }
}

void Connection::transaction(const std::function<void()>& work) { enclose("BEGIN EXCLUSIVE", work); }
void Connection::snapshot(const std::function<void()>& work) { enclose("BEGIN", work); }

void Connection::copy_from(Connection& source) {
  if (SQLite::Backup(*database_, *source.database_).executeStep() != SQLITE_DONE) source.fail();
  name_ = source.name_;
}

void retry_while_busy(const OnWait& on_wait, const std::function<void()>& work) {
  for (;;) {
    try {
      return work();
    } catch (const Busy&) {
      if (on_wait) on_wait();
      // A waiting writer shuts out new readers, so it stands back for a while.
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }
}

}  // namespace tilesweep::db
