#include "tilesweep/kernels/backends/device_source.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "tilesweep/kernels/kernel.hpp"
#include "tilesweep/kernels/sources.hpp"

namespace tilesweep {
namespace {

struct Catalogue {
  std::mutex mutex;
  std::vector<EmbeddedFile> files{kernel_sources().begin(), kernel_sources().end()};
  std::map<std::string, DeviceSource, std::less<>> found;
};

/// Never destroyed, because a thread may still be compiling when the process exits.
Catalogue& catalogue() {
  static auto* const instance = new Catalogue;
  return *instance;
}

/// An include that names no file is left for the compiler, which knows whether an #if hides it.
void gather(std::string_view name, std::vector<EmbeddedFile>& gathered) {
  const auto named = [&](const EmbeddedFile& file) { return file.name == name; };
  const auto file = std::ranges::find_if(catalogue().files, named);
  if (file == catalogue().files.end() || std::ranges::any_of(gathered, named)) return;
  gathered.push_back(*file);
  constexpr std::string_view directive = "#include \"tilesweep/";
  for (std::size_t at = 0; (at = file->text.find(directive, at)) != std::string_view::npos;) {
    at += directive.size();
    gather(file->text.substr(at, file->text.find('"', at) - at), gathered);
  }
}

}  // namespace

void add_device_sources(std::span<const EmbeddedFile> files) {
  const std::lock_guard lock(catalogue().mutex);
  catalogue().files.insert(catalogue().files.end(), files.begin(), files.end());
}

const DeviceSource& find_device_source(std::string_view name) {
  const std::lock_guard lock(catalogue().mutex);
  if (const auto known = catalogue().found.find(name); known != catalogue().found.end()) return known->second;
  DeviceSource source;
  gather(name, source.files);
  if (source.files.empty()) throw CompileError(fmt::format("there is no device source named {}", name));
  for (const EmbeddedFile& file : source.files)
    source.digest = digest_of(source.digest + digest_of(file.text));
  return catalogue().found.emplace(name, std::move(source)).first->second;
}

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace tilesweep
