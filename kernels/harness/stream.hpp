#pragma once

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Only reads some bytes and writes others, interleaved in proportion. It gives the memory ceilings, evicts
/// caches, and is the yardstick of the scorecard.
class StreamKernel {
 public:
  /// Launch shapes, of which the fastest depends on the device and the size. On a CPU the even ones use
  /// every core, and the odd ones a single core.
  static int variants();
  /// The ceilings try only the first few, to keep their compiling short.
  static constexpr int ceiling_variants = 3;
  /// Reading this word makes the kernel write a word of its own, which is what keeps its loads alive.
  static constexpr std::uint32_t rare_word = 0x5bd1e995;

  static KernelSpec spec(int variant = 0);

  explicit StreamKernel(Device& device, int variant = 0);

  /// As Kernel::launch. Both pointers are aligned to 16 bytes. What is written has no meaning.
  void launch(const void* in, std::int64_t read_bytes, void* out, std::int64_t written_bytes,
              Stream stream) const;

 private:
  const Hardware& hardware_;
  std::int64_t units_;
  std::int64_t cube_bytes_;
  std::shared_ptr<const Kernel> kernel_;
  Buffer sink_;
};

}  // namespace tilesweep
