#pragma once

#include <future>
#include <mutex>
#include <unordered_map>

#include "tilesweep/kernels/backends/kernel_cache.hpp"
#include "tilesweep/kernels/backends/toolchain.hpp"

namespace tilesweep {

/// Units in a plane on "sm_90", "gfx90a" and so on.
int plane_size_of(std::string_view architecture);

/// NVRTC or hipRTC, by the architecture's name. Throws InputError for a name that is neither vendor's.
OrRefusal<std::unique_ptr<Toolchain>> find_toolchain(std::string_view architecture, int driver_major = 0);

/// Compiles kernels for one architecture, through the disk cache. It needs no GPU, and is safe from many
/// threads: those that want the same kernel wait for one compilation.
class Compiler {
 public:
  explicit Compiler(std::string_view architecture,
                    const std::filesystem::path& cache = default_cache_folder())
      : Compiler(architecture, find_toolchain(architecture), cache) {}
  Compiler(std::string_view architecture, OrRefusal<std::unique_ptr<Toolchain>> toolchain,
           const std::filesystem::path& cache);

  /// Why there is no compiler for this architecture, or null. Without one, the cache is still read.
  const Refusal* missing() const { return std::get_if<Refusal>(&toolchain_); }
  /// "NVRTC 13.0", or "none" and the reason.
  std::string version() const;

  /// Throws CompileError, and Unavailable where the compiler is needed and missing.
  std::shared_ptr<const Binary> compile(const KernelSpec& spec);
  KernelResources resources(const KernelSpec& spec);
  /// Whether the folder holds the kernel. compile() does not fail where it cannot write there.
  bool is_on_disk(const KernelSpec& spec) const;

 private:
  const Toolchain& toolchain() const;
  std::string program_text(const KernelSpec& spec) const;
  std::string key_of(const KernelSpec& spec) const;

  std::string architecture_;
  OrRefusal<std::unique_ptr<Toolchain>> toolchain_;
  KernelCache cache_;
  std::mutex mutex_;
  /// What is being compiled, was rejected, or could not be written to disk.
  std::unordered_map<std::string, std::shared_future<std::shared_ptr<const Binary>>> in_memory_;
};

}  // namespace tilesweep
