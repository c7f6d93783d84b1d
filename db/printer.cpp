#include "tilesweep/db/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>

namespace tilesweep::db {
namespace {

constexpr std::size_t rows_held = 10000;

bool is_number(const Cell& cell) {
  return std::holds_alternative<std::int64_t>(cell) || std::holds_alternative<double>(cell);
}

std::size_t width_of(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// Every digit that is needed to read the number back; "" for null.
std::string exact_number(const Cell& cell) {
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{}", *real);
  return "";
}

std::string table_text(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return printable(*text);
  const auto* real = std::get_if<double>(&cell);
  if (real == nullptr) return exact_number(cell);
  const bool tiny = *real != 0 && std::abs(*real) < 0.001;
  return tiny ? fmt::format("{:.2e}", *real) : fmt::format("{:.3f}", *real);
}

std::string csv_text(const Cell& cell) {
  if (!std::holds_alternative<std::string>(cell)) return exact_number(cell);
  const auto& text = std::get<std::string>(cell);
  // A spreadsheet runs a cell that starts with one of these, even in quotes or after white space.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos;
  std::string field = formula ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == text.npos ? field : '"' + field + '"';
}

std::string json_text(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    return nlohmann::json(*text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  if (const auto* real = std::get_if<double>(&cell)) return nlohmann::json(*real).dump();
  return is_number(cell) ? exact_number(cell) : "null";
}

void print_csv(std::ostream& out, const std::vector<Cell>& cells) {
  std::string line;
  for (const Cell& cell : cells) line.append(csv_text(cell)).push_back(',');
  if (!line.empty()) line.back() = '\n';
  out << line;
}

/// A join can give two columns one name, and a JSON reader would drop one of them.
void make_json_keys(std::vector<std::string>& columns) {
  std::set<std::string> taken;
  for (std::string& column : columns) {
    std::string key = column;
    for (int copy = 1; !taken.insert(key).second; ++copy) key = fmt::format("{}:{}", column, copy);
    column = json_text(key);
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x20 && byte != 0x7f) {
      shown += letter;
    } else {
      shown += letter == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

Printer::Printer(std::ostream& out, Format format, std::vector<std::string> columns)
    : out_(out), format_(format), columns_(std::move(columns)), widths_(columns_.size()) {
  if (format_ == Format::table) held_.emplace_back(columns_.begin(), columns_.end());
  if (format_ == Format::csv) print_csv(out_, {columns_.begin(), columns_.end()});
  if (format_ == Format::json) make_json_keys(columns_);
}

void Printer::row(std::vector<Cell> cells) {
  cells.resize(columns_.size());
  if (format_ == Format::table) {
    held_.push_back(std::move(cells));
    if (held_.size() == rows_held) print_held_rows();
  } else if (format_ == Format::csv) {
    print_csv(out_, cells);
  } else {
    std::string line = rows_ == 0 ? "[\n{" : ",\n{";
    for (std::size_t column = 0; column < cells.size(); ++column) {
      line.append(column == 0 ? "" : ", ").append(columns_[column] + ": ").append(json_text(cells[column]));
    }
    out_ << line << '}';
  }
  ++rows_;
}

void Printer::finish() {
  if (format_ == Format::table) print_held_rows();
  if (format_ == Format::json) out_ << (rows_ == 0 ? "[]\n" : "\n]\n");
  if (!out_.flush()) throw std::runtime_error("cannot write the output");
}

void Printer::print_held_rows() {
  std::vector<bool> numeric(columns_.size());
  for (std::vector<Cell>& cells : held_) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (is_number(cells[column])) numeric[column] = true;
      cells[column] = table_text(cells[column]);
      widths_[column] = std::max(widths_[column], width_of(std::get<std::string>(cells[column])));
    }
  }
  for (const std::vector<Cell>& cells : held_) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto& text = std::get<std::string>(cells[column]);
      const std::string padding(widths_[column] - width_of(text), ' ');
      line.append(numeric[column] ? padding + text : text + padding).append("  ");
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out_ << line << '\n';
  }
  held_.clear();
}

}  // namespace tilesweep::db
