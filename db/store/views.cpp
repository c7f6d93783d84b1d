#include "tilesweep/db/store/views.hpp"

#include <fmt/core.h>

#include <set>

#include "tilesweep/cost_model/embedded_file.hpp"
#include "tilesweep/cost_model/words.hpp"

namespace tilesweep {
std::span<const EmbeddedFile> view_files();
}

namespace tilesweep::db {
namespace {

struct View {
  std::string name;
  /// From AS to the end of the statement.
  std::string body;
};

/// An identifier in '"', or a string in '\''.
std::string in_quotes(std::string_view text, char quote) {
  std::string escaped(1, quote);
  for (const char letter : text) escaped.append(letter == quote ? 2 : 1, letter);
  return escaped + quote;
}

std::vector<View> fixed_views() {
  constexpr std::string_view opening = "CREATE VIEW ";
  const std::string_view text = view_files().front().text;
  std::vector<View> views;
  for (std::size_t at = 0; (at = text.find(opening, at)) != text.npos;) {
    at += opening.size();
    const std::size_t name_end = text.find(' ', at);
    views.push_back({std::string(text.substr(at, name_end - at)),
                     std::string(text.substr(name_end, text.find(";\n", at) - name_end))});
  }
  return views;
}

/// SQL names ignore letter case, so operations that differ only in that share a view. Some names are
/// reserved.
std::vector<std::string> operation_names(Connection& connection) {
  std::vector<std::string> names;
  Rows rows =
      connection.query("SELECT DISTINCT lower(op) FROM op_keys WHERE lower(op) || '_' NOT GLOB 'sqlite_*'");
  while (rows.next()) names.push_back(rows.text(0));
  return names;
}

std::string typed_view_body(Connection& connection, const std::string& op) {
  std::set<std::string> taken;
  for (const std::string& name : connection.query("SELECT * FROM results").names()) taken.insert(name);
  std::string columns;
  for (Rows key = connection.query("SELECT side, name, max(is_pair) FROM op_keys WHERE lower(op) = ? "
                                   "GROUP BY side, name ORDER BY side DESC, min(id)",
                                   {op});
       key.next();) {
    const std::string side = key.text(0);
    const auto add = [&](const std::string& value, std::string name) {
      while (!taken.insert(lower_case(name)).second) name.insert(0, side + "_");
      columns += fmt::format(",\n  {} AS {}", value, in_quotes(name, '"'));
    };
    const std::string name = key.text(1);
    // A JSON path cannot spell every name that an imported key can have.
    const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == name.npos;
    const std::string value = plain && !name.empty()
                                  ? fmt::format("{}_keys ->> '$.{}'", side, name)
                                  : fmt::format("(SELECT value FROM json_each({}_keys) WHERE key = {})", side,
                                                in_quotes(name, '\''));
    add(value, name);
    if (key.integer(2) != 0) {
      add(fmt::format("CAST({} AS INTEGER)", value), name + "_h");
      add(fmt::format("CAST(substr({0}, instr({0}, 'x') + 1) AS INTEGER)", value), name + "_w");
    }
  }
  return fmt::format(" AS SELECT *{}\nFROM results WHERE op = {} COLLATE NOCASE", columns,
                     in_quotes(op, '\''));
}

void create_views(Connection& connection, std::string_view kind) {
  const auto create = [&](const std::string& name, const std::string& body) {
    connection.run_script(fmt::format("CREATE {} {}{}", kind, in_quotes(name, '"'), body));
  };
  for (const View& view : fixed_views()) create(view.name, view.body);
  for (const std::string& op : operation_names(connection)) {
    create(op + "_results", typed_view_body(connection, op));
  }
}

}  // namespace

void drop_views(Connection& connection) {
  const auto drop = [&](const std::string& name) {
    connection.run_script("DROP VIEW IF EXISTS " + in_quotes(name, '"'));
  };
  for (const View& view : fixed_views()) drop(view.name);
  for (const std::string& op : operation_names(connection)) drop(op + "_results");
}

void store_views(Connection& connection) {
  drop_views(connection);
  create_views(connection, "VIEW");
}

void shadow_views(Connection& connection) { create_views(connection, "TEMP VIEW"); }

}  // namespace tilesweep::db
