#pragma once

#include <cstddef>
#include <string_view>

#include "tilesweep/kernels/backends/cpu_device.hpp"

namespace tilesweep::testing {

/// The limits of an H100 and of an MI250X.
Hardware nvidia_limits();
Hardware amd_limits();

/// Runs a GPU's device source on the host, one cube at a time, with units as fibres that yield at
/// barriers. Buffers and shared memory have their exact sizes, and shared memory starts as NaNs.
class Emulator : public CpuDevice {
 public:
  explicit Emulator(const Hardware& hardware) : CpuDevice({.name = "emulator", .hardware = hardware}) {}

  Buffer allocate(std::size_t bytes) override;
  /// Takes the source's TS_KERNEL where one is linked in, else the spec's host function.
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override;
};

/// What TS_KERNEL becomes; see emulated_kernel.hpp.
struct EmulatedEntry {
  EmulatedEntry(std::string_view name, void* config, std::size_t config_bytes,
                void (*run)(const void* params));

  void* config;
  std::size_t config_bytes;
  void (*run)(const void* params);
};

}  // namespace tilesweep::testing
