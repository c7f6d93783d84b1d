#pragma once

#include <array>
#include <string>
#include <vector>

namespace tilesweep {

/// A swept problem and its winner, both as `key=value` words.
struct TableEntry {
  std::string problem;
  std::string blueprint;
  double time_us = 0;
  bool operator==(const TableEntry&) const = default;
};

/// Numbers of blueprints, counted from 1 and best first, padded with 0. The first that resolves is taken.
using Ranking = std::array<int, 4>;

/// One node of a decision tree that is stored in pre-order. A branch is followed by its subtree for
/// `feature <= at_most`, then by the other. A leaf has no feature.
struct TableNode {
  std::string feature;
  float at_most = 0;
  Ranking ranking{};
  bool operator==(const TableNode&) const = default;
};

/// What a table says of one operation on one device model. Keys and features are stored by name, so a table
/// outlives changes to the library.
struct TableSection {
  std::string device;
  std::string architecture;
  std::string operation;
  std::string kernel_hash;
  std::string cache;
  std::vector<TableEntry> entries;
  /// For the problems that have no entry. Both may be empty.
  std::vector<std::string> blueprints;
  std::vector<TableNode> tree;
  bool operator==(const TableSection&) const = default;
};

}  // namespace tilesweep
