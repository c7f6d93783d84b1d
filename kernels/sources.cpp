#include "tilesweep/kernels/sources.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tilesweep {

std::string source_hash(std::string_view folder) {
  const std::string own = std::string(folder) + "/";
  XXH64_hash_t hash = 0;
  for (const auto& [name, text] : kernel_sources()) {
    if ((name.starts_with(own) && name != own + "space.cpp") || name.starts_with("kernels/device/")) {
      hash = XXH64(text.data(), text.size(), hash);
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace tilesweep
