#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

/// The place of one problem's winner, for one device model, compiler and kernel source: a file under the
/// cache folder, or this process's memory where that cannot be written.
class WinnerCache {
 public:
  WinnerCache(const Problem& problem, const DeviceInfo& device, const Conditions& conditions);

  /// Nothing where the entry is missing or damaged.
  std::optional<Blueprint> read() const;
  void write(const Blueprint& winner) const;

  /// The file whose lock stands for the right to time on this card; empty where there is no folder.
  const std::filesystem::path& lock_path() const { return lock_path_; }

 private:
  std::string entry_for(std::string_view blueprint) const;

  const Schema& schema_;
  std::string key_;
  std::filesystem::path path_;
  std::filesystem::path lock_path_;
};

}  // namespace tilesweep
