#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tilesweep/cost_model/measurement.hpp"
#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep::sweeps {

/// A sweep of more measurements than this is refused.
inline constexpr std::int64_t max_measurements = 1'000'000'000;

/// The lists of one table, multiplied. The combinations are never stored.
struct Product {
  struct Axis {
    std::string key;
    /// In canonical spelling, with none twice.
    std::vector<std::string> values;
  };
  std::vector<Axis> axes;
  /// Of the table's header.
  std::int64_t line = 0;

  /// Saturates just above `max_measurements`.
  std::int64_t size() const;
  /// The last axis changes fastest.
  Words at(std::int64_t index) const;
  bool contains(const Words& words) const;
};

/// A grid file whose keys and values are each valid. Whether they are valid together is checked by
/// `problem()`.
struct Grid {
  struct Problems {
    const ProblemType* type;
    Product product;
  };

  std::string path;
  std::string text;
  CacheMode cache = CacheMode::cold;
  std::vector<Problems> problems;
  /// By operation. Each product has every key, so that its words are a blueprint's canonical text.
  std::map<std::string, std::vector<Product>, std::less<>> blueprints;

  /// Throws InputError with the file and line.
  Problem problem(const Problems& table, std::int64_t index) const;
  /// The combinations in the operation's `[blueprints.*]` tables; 0 where its own space is to be used.
  std::int64_t blueprint_count(const ProblemType& type) const;
  /// The combinations from `first` to before `last`, less those that an earlier table has too.
  std::vector<Words> blueprint_range(const ProblemType& type, std::int64_t first, std::int64_t last) const;
  /// The same for two files that differ only in comments, spacing, spelling and the order of keys.
  std::string canonical_text() const;
};

/// Both throw InputError, naming the file, the line, the key and what is allowed.
Grid parse_grid(std::string text, std::string path);
Grid read_grid(const std::filesystem::path& path);

}  // namespace tilesweep::sweeps
