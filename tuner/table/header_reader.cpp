#include <fmt/core.h>

#include <charconv>
#include <map>

#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep {
namespace {

/// One line of an array. Braces, commas and spaces only separate its values.
class Row {
 public:
  explicit Row(std::string_view line) : rest_(line) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r{},"), rest_.size()));
    return rest_.empty();
  }

  std::string text() {
    const std::size_t close = at_end() || rest_[0] != '"' ? rest_.npos : rest_.find('"', 1);
    if (close == rest_.npos) throw InputError("a quoted text is missing");
    std::string text;
    for (std::size_t at = 1; at < close; ++at) {
      unsigned char letter = rest_[at];
      if (letter == '\\') {
        const char* end = rest_.data() + std::min(at + 4, close);
        const auto [stop, error] = std::from_chars(&rest_[at + 1], end, letter, 8);
        if (error != std::errc() || stop != rest_.data() + at + 4) throw InputError("an escape is not octal");
        at += 3;
      }
      text += static_cast<char>(letter);
    }
    rest_.remove_prefix(close + 1);
    return text;
  }

  template <class Number>
  Number number() {
    Number value{};
    at_end();
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) throw InputError("a number is missing");
    rest_.remove_prefix(stop - rest_.data());
    return value;
  }

 private:
  std::string_view rest_;
};

TableNode read_node(Row& row) {
  TableNode node{row.text(), row.number<float>()};
  for (int& number : node.ranking) number = row.at_end() ? 0 : row.number<int>();
  return node;
}

class HeaderReader {
 public:
  void read(std::string_view line) {
    if (line.starts_with("inline constexpr List<Section> table")) {
      complete = true;
    } else if (const std::size_t end = line.find("[] = {"); line.starts_with("inline") && end != line.npos) {
      const std::string_view name = line.substr(0, end).substr(line.rfind(' ', end) + 1);
      array_ = name.substr(0, name.find('_'));
      if (array_ != "sections") number_ = Row(name.substr(name.find('_') + 1)).number<std::size_t>();
    } else if (line.starts_with("};")) {
      array_ = {};
    } else if (!array_.empty()) {
      read_row(Row(line));
    }
  }

  std::vector<TableSection> sections;
  bool complete = false;

 private:
  void read_row(Row row) {
    TableSection& section = numbered_[array_ == "sections" ? sections.size() + 1 : number_];
    if (array_ == "entries") {
      section.entries.push_back({row.text(), row.text(), row.number<double>()});
    } else if (array_ == "blueprints") {
      section.blueprints.push_back(row.text());
    } else if (array_ == "tree") {
      section.tree.push_back(read_node(row));
    } else {
      for (std::string* member : {&section.device, &section.architecture, &section.operation,
                                  &section.kernel_hash, &section.cache}) {
        *member = row.text();
      }
      sections.push_back(std::move(section));
    }
  }

  std::string_view array_;
  std::size_t number_ = 0;
  std::map<std::size_t, TableSection> numbered_;
};

}  // namespace

std::vector<TableSection> read_header(std::string_view text, std::string_view file) {
  HeaderReader reader;
  std::size_t line = 1;
  try {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (!text.starts_with(table_signature))
      throw InputError("its first line is not the one that emit writes");
    for (; !text.empty(); ++line) {
      const std::size_t end = std::min(text.find('\n'), text.size() - 1);
      reader.read(text.substr(0, end));
      text.remove_prefix(end + 1);
    }
    if (!reader.complete) throw InputError("it ends early");
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: not a table that emit wrote: {}", file, line, error.what()));
  }
  return std::move(reader.sections);
}

Table load_table(const std::string& path) {
  return path.empty() ? default_table() : Table(read_header(read_file(path), path));
}

}  // namespace tilesweep
