#pragma once

#include <filesystem>
#include <functional>

#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

/// A run is old where it passes both tests.
struct PruneOptions {
  std::int64_t older_than_days = 0;
  /// At least this many complete runs of its device model and cache mode are newer.
  std::int64_t keep = 1;
};

struct Pruned {
  std::int64_t runs = 0;
  std::int64_t results = 0;
};

/// Drops the samples of old runs, but those of winners, intents and the table's picks, and shrinks the file.
/// Every row keeps its time and noise.
Pruned prune(const std::filesystem::path& file, const PruneOptions& options,
             const std::function<void()>& on_wait = {});

}  // namespace tilesweep::db
