#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tilesweep/kernels/backends/toolchain.hpp"

namespace tilesweep {

/// $TILESWEEP_CACHE_DIR, else $XDG_CACHE_HOME/tilesweep, else ~/.cache/tilesweep; empty where none is set.
std::filesystem::path default_cache_folder();

/// Binaries for one architecture, as FOLDER/kernels/ARCHITECTURE/COMPILER/KEY. Processes may share it.
class KernelCache {
 public:
  /// With no toolchain, it reads what any compiler left. With an empty folder, it holds nothing.
  KernelCache(const std::filesystem::path& folder, std::string_view architecture, const Toolchain* toolchain);

  /// Nothing where the entry is missing or damaged.
  std::optional<Binary> read(const std::string& key) const;
  /// Whether the entry was stored.
  bool write(const std::string& key, const Binary& binary) const;

 private:
  std::vector<std::filesystem::path> folders_;
};

}  // namespace tilesweep
