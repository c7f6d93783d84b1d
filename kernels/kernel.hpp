#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/hardware.hpp"

namespace tilesweep {

/// A CUstream or hipStream_t. A CPU ignores it, and finishes each launch before it returns.
using Stream = void*;

/// Does one cube's work on a CPU.
using HostKernel = void (*)(const void* params, std::int64_t cube);

/// Everything that one compiled kernel depends on.
struct KernelSpec {
  /// The device source, as kernel_sources() names it, and the name that it gives to TS_KERNEL.
  std::string_view source;
  std::string_view entry;
  /// The members of the source's TS_CONFIG struct; see config_words().
  std::vector<std::int32_t> config;
  /// Launch bounds. `min_cubes` on one multiprocessor caps the registers; 0 leaves them to the compiler.
  int max_units = 256;
  int min_cubes = 0;
  /// What a CPU runs in place of the source; null for a kernel that is for GPUs only.
  HostKernel host = nullptr;

  bool operator==(const KernelSpec&) const = default;
};

/// `Config` has only `int` members.
template <class Config>
std::vector<std::int32_t> config_words(const Config& config) {
  static_assert(std::has_unique_object_representations_v<Config> && alignof(Config) == sizeof(std::int32_t));
  std::vector<std::int32_t> words(sizeof(Config) / sizeof(std::int32_t));
  std::memcpy(words.data(), &config, sizeof(Config));
  return words;
}

/// On a CPU, `units` threads share the cubes.
struct LaunchShape {
  std::uint32_t cubes_x = 1;
  std::uint32_t cubes_y = 1;
  std::uint32_t units = 1;
  std::uint32_t shared_bytes = 0;
  bool operator==(const LaunchShape&) const = default;
};

/// "needs 300 registers; 255 are available".
Refusal over_limit(std::int64_t requested, std::string_view what, std::int64_t available);

/// Checks a launch against the device's limits. Cubes that do not fit along x are folded into y, so a few
/// more may start than were asked for: a kernel must ignore a cube_index() beyond its work.
OrRefusal<LaunchShape> fit_launch(const Hardware& hardware, std::int64_t cubes, std::int64_t units,
                                  std::int64_t shared_bytes);

/// The compiler rejected a kernel. The message has its log.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A kernel that is loaded on a device.
class Kernel {
 public:
  virtual ~Kernel() = default;
  /// `params` is the kernel's one argument. Allocates nothing, never waits, and is safe from many threads.
  virtual void launch(const LaunchShape& shape, const void* params, Stream stream) const = 0;
};

}  // namespace tilesweep
