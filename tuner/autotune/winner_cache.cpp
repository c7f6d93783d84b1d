#include "tilesweep/tuner/autotune/winner_cache.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/kernels/backends/kernel_cache.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

std::mutex unwritten_mutex;
std::map<std::string, Blueprint> unwritten;

}  // namespace

WinnerCache::WinnerCache(const Problem& problem, const DeviceInfo& device, const Conditions& conditions)
    : schema_(operation_of(problem).blueprint_schema()) {
  // Partitions of one card, and processes with fewer cores, share a model's name.
  const Hardware& hardware = device.hardware;
  key_ = fmt::format("{}\n{}, {} multiprocessors, {} units\n{}\nkernels {}\nworkspace {}\n", problem.text(),
                     hardware.model, hardware.multiprocessors, hardware.max_units, device.compiler,
                     operation_of(problem).kernel_hash(), conditions.max_workspace_bytes);
  const std::filesystem::path cache = default_cache_folder();
  if (cache.empty()) return;
  std::error_code unwritable;
  std::filesystem::create_directories(cache / "autotune", unwritable);
  path_ = cache / "autotune" / digest_of(key_);
  lock_path_ = cache / "autotune" / (digest_of(device.uuid) + ".lock");
}

std::string WinnerCache::entry_for(std::string_view blueprint) const {
  return fmt::format("{}\n{}{}\n", blueprint, key_, digest_of(blueprint));
}

std::optional<Blueprint> WinnerCache::read() const {
  {
    const std::lock_guard lock(unwritten_mutex);
    if (const auto found = unwritten.find(key_); found != unwritten.end()) return found->second;
  }
  try {
    const std::string entry = read_file(path_);
    const std::string blueprint = entry.substr(0, entry.find('\n'));
    if (entry != entry_for(blueprint)) return {};
    return Blueprint(schema_, split_words(blueprint));
  } catch (const std::runtime_error&) {
    return {};
  }
}

void WinnerCache::write(const Blueprint& winner) const {
  try {
    write_file_atomically(path_, entry_for(winner.text()), Durability::unsynced);
  } catch (const std::runtime_error&) {
    const std::lock_guard lock(unwritten_mutex);
    unwritten.insert_or_assign(key_, winner);
  }
}

}  // namespace tilesweep
