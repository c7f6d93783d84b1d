#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <unordered_map>

#include "tilesweep/db/printer.hpp"

struct sqlite3;
namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace tilesweep::db {

/// Another connection holds the file.
class Busy : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Called between tries while another connection holds the file. It may be empty, and may throw.
using OnWait = std::function<void()>;

class Connection;

/// The rows of a running statement. It holds a lock on the file until it is destroyed.
class Rows {
 public:
  Rows(const Connection& connection, SQLite::Statement& statement)
      : connection_(connection), statement_(statement) {}
  Rows(const Rows&) = delete;
  ~Rows();

  bool next();
  std::vector<std::string> names() const;

  bool is_null(int column) const;
  /// Null reads as 0 or "".
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;
  std::optional<double> real_or_null(int column) const;
  Cell cell(int column) const;
  std::vector<Cell> cells() const;

 private:
  const Connection& connection_;
  SQLite::Statement& statement_;
};

/// An SQLite file, with its statements prepared once. Errors name the file; a damaged, missing or
/// write-protected one is an InputError.
class Connection {
 public:
  enum class Mode { read, write, create };
  using Parameters = std::initializer_list<Cell>;

  /// An empty path is a private temporary file. `patience` is how long a lock is waited for before Busy.
  Connection(const std::filesystem::path& file, Mode mode, std::chrono::milliseconds patience);
  ~Connection();

  const std::string& name() const { return name_; }
  sqlite3* handle() const;

  /// One text must not be running twice at once.
  Rows query(const std::string& sql, std::span<const Cell> parameters);
  Rows query(const std::string& sql, Parameters parameters = {}) { return query(sql, std::span(parameters)); }
  /// The first column of the first row, or 0 or "" where there is none.
  std::int64_t integer(const std::string& sql, Parameters parameters = {});
  std::string text(const std::string& sql, Parameters parameters);
  /// Returns the number of rows changed.
  std::int64_t execute(const std::string& sql, std::span<const Cell> parameters);
  std::int64_t execute(const std::string& sql, Parameters parameters = {}) {
    return execute(sql, std::span(parameters));
  }
  /// Any number of statements.
  void run_script(const std::string& sql);

  /// All or nothing. It takes the whole file first, so that Busy comes before any of the work.
  void transaction(const std::function<void()>& work);
  /// Every query in `work` sees the same contents.
  void snapshot(const std::function<void()>& work);

  void copy_from(Connection& source);

  /// Throws the connection's last error.
  [[noreturn]] void fail() const;

 private:
  void enclose(const char* begin, const std::function<void()>& work);

  std::string name_;
  std::unique_ptr<SQLite::Database> database_;
  std::unordered_map<std::string, std::unique_ptr<SQLite::Statement>> statements_;
};

/// Repeats `work` for as long as it throws Busy.
void retry_while_busy(const OnWait& on_wait, const std::function<void()>& work);

}  // namespace tilesweep::db
