#pragma once

#include <span>

#include "tilesweep/cost_model/embedded_file.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/kernels/kernel.hpp"

namespace tilesweep {

std::span<const EmbeddedFile> probe_sources();

/// As in probe.cuh.
struct ProbeParams {
  const void* input;
  void* output;
  int count;
};

inline KernelSpec probe_kernel(std::string_view entry, int addend = 0, int live = 0) {
  [[maybe_unused]] static const bool added = (add_device_sources(probe_sources()), true);
  return {.source = "tests/backends/probe.cuh", .entry = entry, .config = {addend, live}};
}

}  // namespace tilesweep
