#include "tilesweep/db/run.hpp"

#include <fmt/core.h>

#include "tilesweep/cost_model/names.hpp"

namespace tilesweep::db {

std::string cache_name(const Run& run) { return run.imported ? "unknown" : choice_name(run.spec.cache); }

std::vector<std::string> differences(const RunSpec& first, const RunSpec& second) {
  std::vector<std::string> found;
  const auto check = [&](std::string_view what, const auto& one, const auto& other) {
    if (one != other) found.push_back(fmt::format("{} ({}, then {})", what, one, other));
  };
  check("the grid", first.grid_hash, second.grid_hash);
  // Cards of one model differ a little in what the driver leaves of their memory.
  check("the device model", first.hardware.model, second.hardware.model);
  check("the device's architecture", first.hardware.architecture, second.hardware.architecture);
  check("the device's multiprocessors", first.hardware.multiprocessors, second.hardware.multiprocessors);
  check("the device's cores or units", first.hardware.max_units, second.hardware.max_units);
  for (const auto& [op, hash] : first.kernel_hashes) {
    const auto other = second.kernel_hashes.find(op);
    if (other != second.kernel_hashes.end()) check("the kernel source of " + op, hash, other->second);
  }
  check("the compiler", first.compiler, second.compiler);
  check("the cache mode", choice_name(first.cache), choice_name(second.cache));
  check("the search", first.search, second.search);
  check("the timing settings", first.timing, second.timing);
  check("the number of shards", first.shard_count, second.shard_count);
  return found;
}

}  // namespace tilesweep::db
