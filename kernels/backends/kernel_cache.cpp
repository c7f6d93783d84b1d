#include "tilesweep/kernels/backends/kernel_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"

namespace tilesweep {
namespace {

namespace fs = std::filesystem;

// An entry is a checksum of its key and contents, the log, a zero byte, and the code. A driver given damaged
// code may crash, or run it.
std::string checksum(const std::string& key, std::string_view contents) {
  return digest_of(key + digest_of(contents));
}

std::optional<Binary> decode(const std::string& key, std::string_view entry) {
  const std::string_view sum = entry.substr(0, 32);
  const std::string_view contents = entry.substr(sum.size());
  if (sum != checksum(key, contents)) return std::nullopt;
  const std::size_t end_of_log = contents.find('\0');
  return Binary{std::string(contents.substr(end_of_log + 1)), std::string(contents.substr(0, end_of_log))};
}

}  // namespace

fs::path default_cache_folder() {
  if (const auto own = folder_from_environment("TILESWEEP_CACHE_DIR")) return fs::absolute(*own);
  if (const auto xdg = folder_from_environment("XDG_CACHE_HOME"); xdg && xdg->is_absolute()) {
    return *xdg / "tilesweep";
  }
  if (const auto home = folder_from_environment("HOME")) return *home / ".cache/tilesweep";
  return {};
}

KernelCache::KernelCache(const fs::path& folder, std::string_view architecture, const Toolchain* toolchain) {
  if (folder.empty()) return;
  const fs::path root = folder / "kernels" / architecture;
  if (toolchain != nullptr) {
    const std::string options = digest_of(fmt::format("{}", fmt::join(toolchain->options, " ")));
    std::string name = fmt::format("{} {:.8}", toolchain->version, options);
    std::ranges::replace(name, ' ', '-');
    folders_.push_back(root / name);
    return;
  }
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(root, ignored)) folders_.push_back(entry.path());
  // The oldest compiler comes first: more drivers can load its code.
  std::ranges::sort(folders_);
}

std::optional<Binary> KernelCache::read(const std::string& key) const {
  for (const fs::path& folder : folders_) {
    std::error_code ignored;
    if (!fs::is_regular_file(folder / key, ignored)) continue;
    try {
      if (auto binary = decode(key, read_file(folder / key))) return binary;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

bool KernelCache::write(const std::string& key, const Binary& binary) const {
  if (folders_.empty()) return false;
  const std::string contents = binary.log.substr(0, binary.log.find('\0')) + '\0' + binary.code;
  try {
    fs::create_directories(folders_.front());
    write_file_atomically(folders_.front() / key, checksum(key, contents) + contents, Durability::unsynced);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace tilesweep
