#include "tilesweep/db/store/format.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <array>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/store/views.hpp"

namespace tilesweep::db {
namespace {

using namespace std::chrono_literals;

/// "TSWP".
constexpr std::int64_t application_id = 0x54535750;
/// A reader outwaits a large merge. A writer soon gives up and tries again: see retry_while_busy.
constexpr auto reader_patience = 10min;
constexpr auto writer_patience = 250ms;

[[noreturn]] void refuse_foreign(const Connection& connection) {
  throw InputError(fmt::format("{}: not a tilesweep database", connection.name()));
}

void check_format(const Connection& connection, std::int64_t id, std::int64_t version,
                  Migrations migrations) {
  if (id != application_id || version < 1) refuse_foreign(connection);
  if (version > std::ssize(migrations)) {
    throw InputError(
        fmt::format("{}: its format version is {}, and this tilesweep reads up to {}; use a newer one",
                    connection.name(), version, migrations.size()));
  }
}

/// A first query would replay or create another program's journal, so the header is read directly. It goes
/// through SQLite's descriptor: closing one of our own would drop the whole process's locks on the file.
void check_header(const Connection& connection, Migrations migrations) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection.handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  // SQLite itself takes a file of one byte for an empty one.
  std::error_code not_a_file;
  if (std::filesystem::file_size(connection.name(), not_a_file) == 0) return;
  std::array<unsigned char, 100> header{};
  if (file->pMethods->xRead(file, header.data(), header.size(), 0) != SQLITE_OK) refuse_foreign(connection);
  const auto big_endian = [&](int at) {
    return header[at] << 24 | header[at + 1] << 16 | header[at + 2] << 8 | header[at + 3];
  };
  check_format(connection, big_endian(68), big_endian(60), migrations);
}

/// 0 for an empty file.
std::int64_t format_version(Connection& connection, Migrations migrations) {
  Rows row = connection.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  row.next();
  if (row.integer(2) != 0) check_format(connection, row.integer(0), row.integer(1), migrations);
  return row.integer(1);
}

void migrate(Connection& connection, Migrations migrations) {
  while (format_version(connection, migrations) < std::ssize(migrations)) {
    connection.transaction([&] {
      // Another process may have done this step since the check above.
      const std::int64_t version = format_version(connection, migrations);
      if (version == std::ssize(migrations)) return;
      // A view that names a column would stand in the way of changing it.
      if (version > 0) drop_views(connection);
      connection.run_script(std::string(migrations[version].text));
      connection.run_script(
          fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, version + 1));
      if (version + 1 == std::ssize(migrations)) store_views(connection);
    });
  }
}

}  // namespace

std::unique_ptr<Connection> open_to_read(const std::filesystem::path& file, Migrations migrations) {
  if (!std::filesystem::is_regular_file(file)) {
    throw InputError(fmt::format("{}: no such database file", file.string()));
  }
  auto connection = std::make_unique<Connection>(file, Connection::Mode::read, reader_patience);
  check_header(*connection, migrations);
  if (std::filesystem::exists(std::filesystem::canonical(file) += "-journal")) {
    // A writer was killed in mid-commit, or is in one. Only a connection that may write can roll it back.
    Connection(file, Connection::Mode::write, reader_patience).integer("PRAGMA schema_version");
  }
  if (format_version(*connection, migrations) < std::ssize(migrations)) {
    auto copy = std::make_unique<Connection>("", Connection::Mode::create, reader_patience);
    copy->copy_from(*connection);
    migrate(*copy, migrations);
    connection = std::move(copy);
  }
  shadow_views(*connection);
  connection->run_script("PRAGMA query_only = ON; PRAGMA cache_size = -32000");
  return connection;
}

std::unique_ptr<Connection> open_to_write(const std::filesystem::path& file, const OnWait& on_wait,
                                          Migrations migrations) {
  if (file.empty()) throw InputError("the database's path is empty");
  auto connection = std::make_unique<Connection>(file, Connection::Mode::create, writer_patience);
  check_header(*connection, migrations);
  retry_while_busy(on_wait, [&] {
    // The journal stays SQLite's default, a rollback journal: WAL is unsafe on a network file system.
    connection->run_script(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF; PRAGMA cache_size = -16000");
    migrate(*connection, migrations);
  });
  return connection;
}

}  // namespace tilesweep::db
