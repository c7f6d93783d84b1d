#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "tilesweep/db/run.hpp"

namespace tilesweep::db {

/// A run of the target that holds shards of the sources.
struct MergedRun {
  Run run;
  /// 0 where the target had them all already.
  std::int64_t shards_copied = 0;
  std::vector<std::int64_t> missing_shards;
  std::vector<std::int64_t> unfinished_shards;
};

/// Copies every run of the sources into `target`, in one transaction. Shards are joined where their labels
/// are equal and their specs have no differences(). A shard that is there already is replaced only by a later
/// state of itself, or, if it is unfinished, by a finished rerun. Throws InputError for a bad source before
/// the target is touched.
std::vector<MergedRun> merge(const std::filesystem::path& target,
                             const std::vector<std::filesystem::path>& sources,
                             const std::function<void()>& on_wait = {});

/// Why `run` was not joined with `other`: "" where it is complete or the two are unrelated.
std::string why_apart(const Run& run, const Run& other);

}  // namespace tilesweep::db
