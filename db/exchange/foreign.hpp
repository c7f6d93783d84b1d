#pragma once

#include <filesystem>
#include <set>

#include "tilesweep/db/exchange/import.hpp"

namespace tilesweep::db {

struct ForeignProblem {
  std::string op;
  /// A JSON object.
  std::string keys;
  struct Entry {
    std::string keys;
    Measurement measurement;
  };
  /// By the blueprint's text.
  std::map<std::string, Entry> results;
};

/// Another tuner's file, in our terms.
struct ForeignRun {
  std::string format;
  /// Both are "" where the file does not say.
  std::string device;
  std::string earliest_timestamp;
  bool cut_short = false;
  /// Results that a later one with the same configuration replaced.
  std::int64_t repeats = 0;
  /// By their text.
  std::map<std::string, ForeignProblem> problems;
  /// By operation.
  std::map<std::string, std::set<std::string>> problem_keys;
  std::map<std::string, std::set<std::string>> blueprint_keys;
};

/// Throws InputError, naming the file, the entry and the key at fault.
ForeignRun read_foreign_run(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace tilesweep::db
