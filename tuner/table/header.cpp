#include "tilesweep/tuner/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesweep {
namespace {

constexpr std::string_view declarations = R"(
// clang-format off
#pragma once

namespace tilesweep_table {

template <class T> struct List { const T* data = nullptr; unsigned size = 0; };

// A swept problem, its winner, and the winner's median time. A key that is left out has its default.
struct Entry { const char* problem; const char* blueprint; double time_us; };

// For other problems, a decision tree in pre-order. A branch is followed by its subtree for
// feature <= at_most, then by the other. A leaf ranks blueprints by number; the first that can run is taken.
struct Node { const char* feature; double at_most; int ranking[4] = {}; };

struct Section {
  const char *device, *architecture, *operation, *kernel_hash, *cache;
  List<Entry> entries;
  List<const char*> blueprints;
  List<Node> tree;
};
)";

/// Three octal digits cannot run into the next character, and an escaped '?' cannot start a trigraph.
std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    quoted += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return quoted + '"';
}

std::string entry_rows(const TableSection& section) {
  std::string rows;
  for (const auto& [problem, blueprint, time_us] : section.entries) {
    rows += fmt::format("  {{{}, {}, {}}},\n", literal(problem), literal(blueprint), time_us);
  }
  return rows;
}

std::string blueprint_rows(const TableSection& section) {
  std::string rows;
  int number = 0;
  for (const std::string& text : section.blueprints)
    rows += fmt::format("  {},  // {}\n", literal(text), ++number);
  return rows;
}

std::string tree_rows(const TableSection& section) {
  std::string rows;
  std::vector<int> depths{1};
  for (const auto& [feature, at_most, ranking] : section.tree) {
    const int depth = depths.empty() ? 1 : depths.back();
    if (!depths.empty()) depths.pop_back();
    rows.append(2 * depth, ' ');
    if (feature.empty()) {
      const auto end = std::find(ranking.begin(), ranking.end(), 0);
      rows += fmt::format("{{\"\", 0, {{{}}}}},\n", fmt::join(ranking.begin(), end, ", "));
    } else {
      rows += fmt::format("{{{}, {}}},\n", literal(feature), at_most);
      depths.insert(depths.end(), 2, depth + 1);
    }
  }
  return rows;
}

/// Appends an array to `text`, and returns the initialiser of its List. C++ has no empty arrays.
std::string add_array(std::string& text, std::string_view type, const std::string& name,
                      const std::string& rows) {
  if (rows.empty()) return "{}";
  text += fmt::format("inline constexpr {} {}[] = {{\n{}}};\n", type, name, rows);
  return fmt::format("{{{}, {}}}", name, std::count(rows.begin(), rows.end(), '\n'));
}

}  // namespace

std::string write_header(std::span<const TableSection> sections) {
  std::string text = fmt::format("{}{}", table_signature, declarations);
  std::string section_rows;
  int number = 0;
  for (const TableSection& section : sections) {
    text += fmt::format("\n// {} on {}\n", literal(section.operation), literal(section.device));
    const std::string suffix = fmt::format("_{}", ++number);
    const std::string entries = add_array(text, "Entry", "entries" + suffix, entry_rows(section));
    const std::string blueprints =
        add_array(text, "const char*", "blueprints" + suffix, blueprint_rows(section));
    const std::string tree = add_array(text, "Node", "tree" + suffix, tree_rows(section));
    section_rows +=
        fmt::format("  {{{}, {}, {}, {}, {}, {}, {}, {}}},\n", literal(section.device),
                    literal(section.architecture), literal(section.operation), literal(section.kernel_hash),
                    literal(section.cache), entries, blueprints, tree);
  }
  text += '\n';
  const std::string list = add_array(text, "Section", "sections", section_rows);
  return text +
         fmt::format("inline constexpr List<Section> table{};\n\n}}  // namespace tilesweep_table\n", list);
}

}  // namespace tilesweep
