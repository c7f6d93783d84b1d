#pragma once

#include <filesystem>
#include <functional>

#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

/// The names stand in for what the file does not say.
struct ImportOptions {
  std::string device_name;
  std::string kernel_name;
  std::string problem_size;
  /// The file's name by default.
  std::string label;
};

struct Imported {
  RunId run = 0;
  std::string device;
  std::int64_t results = 0;
  std::int64_t not_ok = 0;
  /// False where the database had it already.
  bool added = false;
  /// What was assumed or left out, for the user.
  std::vector<std::string> notes;
};

/// Adds a Kernel Tuner cache or a T4 file, plain or gzipped, as one run. Throws InputError for a bad file
/// before the database is touched.
Imported import_results(const std::filesystem::path& database, const std::filesystem::path& file,
                        const ImportOptions& options = {}, const std::function<void()>& on_wait = {});

}  // namespace tilesweep::db
