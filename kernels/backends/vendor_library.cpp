#include "tilesweep/kernels/backends/vendor_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstdlib>

namespace tilesweep {

namespace fs = std::filesystem;

VendorLibrary::VendorLibrary(const std::vector<std::string>& names, const std::vector<fs::path>& folders) {
  // PyTorch brings its own copies, and a second runtime would know nothing of its streams.
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (handle_ != nullptr) return;
  }
  std::string reason;
  for (const fs::path& folder : folders) {
    for (const std::string& name : names) {
      const fs::path file = folder / name;
      handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      // Only a library that exists and does not load has a reason worth reading.
      const std::string error = dlerror();
      if (!error.starts_with(file.string() + ": cannot open")) reason = error;
    }
  }
  throw Unavailable(reason.empty() ? fmt::format("{} is not installed", fmt::join(names, " or ")) : reason);
}

void* VendorLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Unavailable(fmt::format("{} is too old: it lacks {}", path().string(), name));
  return address;
}

fs::path VendorLibrary::path() const {
  const link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, &map);
  return fs::weakly_canonical(map->l_name);
}

std::optional<fs::path> folder_from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::vector<fs::path> cuda_folders() {
  std::vector<fs::path> folders{""};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = folder_from_environment(variable)) {
      folders.insert(folders.end(), {*root / "lib64", *root / "lib"});
    }
  }
  folders.emplace_back("/usr/local/cuda/lib64");
  return folders;
}

std::vector<fs::path> rocm_folders() {
  std::vector<fs::path> folders{"/opt/rocm/lib", ""};
  if (const auto root = folder_from_environment("ROCM_PATH")) folders.insert(folders.begin(), *root / "lib");
  return folders;
}

}  // namespace tilesweep
