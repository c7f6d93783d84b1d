#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tilesweep/sweeps/duration.hpp"
#include "tilesweep/sweeps/plan.hpp"

namespace tilesweep::sweeps {

struct SweepOptions {
  std::filesystem::path grid;
  std::string database;
  /// None means the first GPU, else the CPU.
  std::vector<std::string> devices;
  std::string label;
  bool guided = false;
  std::optional<std::filesystem::path> history;
  std::optional<Seconds> budget;
  /// How long a blueprint may take to compile, or to be verified and timed.
  Seconds timeout{60};
  Shard shard;
  bool resume = false;
  bool dry_run = false;
};

/// Measures a grid in worker processes, and prints the summary to `out`. Call it on the main thread of a
/// binary whose `worker_command` calls serve(); it takes over the process's signals. Throws InputError, and
/// std::runtime_error where a run is left incomplete. Returns how many results of its runs are neither `ok`
/// nor `refused`.
std::int64_t sweep(const SweepOptions& options, std::ostream& out);

}  // namespace tilesweep::sweeps
