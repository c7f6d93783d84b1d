#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tilesweep::db {

enum class Format { table, csv, json };

/// The values of a --format option.
inline const std::map<std::string, Format> format_names{
    {"table", Format::table}, {"csv", Format::csv}, {"json", Format::json}};

/// Null, a number or text.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;

template <class T>
Cell cell_or_null(const std::optional<T>& value) {
  return value ? Cell(*value) : Cell();
}

/// Prints rows as aligned columns, as CSV, or as a JSON array of objects. Text stays text: it can neither
/// steer a terminal nor run as a spreadsheet's formula.
class Printer {
 public:
  Printer(std::ostream& out, Format format, std::vector<std::string> columns);

  void row(std::vector<Cell> cells);
  /// Must follow the last row.
  void finish();

 private:
  void print_held_rows();

  std::ostream& out_;
  Format format_;
  std::vector<std::string> columns_;
  std::int64_t rows_ = 0;
  /// A table's rows wait here until the widths are known.
  std::vector<std::vector<Cell>> held_;
  std::vector<std::size_t> widths_;
};

/// Text with its control characters spelt out, for one line of a terminal.
std::string printable(std::string_view text);

}  // namespace tilesweep::db
