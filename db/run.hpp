#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/cost_model/measurement.hpp"
#include "tilesweep/cost_model/work.hpp"

namespace tilesweep::db {

using RunId = std::int64_t;
using PartId = std::int64_t;

/// One grid on one device model.
struct RunSpec {
  std::string label;
  std::string git_commit;
  std::string tool_version;
  std::string driver;
  /// The grid file's text, for the record.
  std::string grid;

  // A run is resumed, and shards are joined, only where all of the following are equal.

  /// Equal for grids that mean the same.
  std::string grid_hash;
  Hardware hardware;
  /// By operation, for those that the grid uses.
  std::map<std::string, std::string> kernel_hashes;
  std::string compiler;
  CacheMode cache = CacheMode::cold;
  /// "exhaustive" or "guided".
  std::string search;
  /// The timing settings, as key=value words.
  std::string timing;
  std::int64_t shard_count = 1;
};

struct Run {
  RunId id = 0;
  RunSpec spec;
  /// UTC, as 2027-01-31T23:59:59Z.
  std::string started_at;
  bool complete = false;
  /// From another tuner: only the hardware's model is known, and its problems are not ours.
  bool imported = false;
};

/// "cold", "warm", or "unknown" for an imported run.
std::string cache_name(const Run& run);

/// What keeps two specs from being one run, each as "the compiler (A, then B)".
std::vector<std::string> differences(const RunSpec& first, const RunSpec& second);

/// One card's share of one start or resumption of a run.
struct Part {
  std::string host;
  std::string card_uuid;
  std::string driver;
  Ceilings ceilings;
};

/// A recorded result. `blueprint` is Blueprint::text().
struct Result {
  std::string blueprint;
  Measurement measurement;
  Sensors sensors;
  /// The blueprint that makes the same launch and was measured in this one's place, or "".
  std::string alias_of;
};

/// What applications get on a problem, as Blueprint::text(); "" where there is none.
struct Picks {
  std::string throughput;
  std::string latency;
  std::string table;
};

}  // namespace tilesweep::db
