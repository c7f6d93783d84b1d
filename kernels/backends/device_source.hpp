#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/embedded_file.hpp"

namespace tilesweep {

/// Lets KernelSpec::source name these files too: those of a test, or of a benchmark. They must stay alive.
void add_device_sources(std::span<const EmbeddedFile> files);

/// A file of device source, and all that it includes.
struct DeviceSource {
  std::vector<EmbeddedFile> files;
  /// Changes with any of them.
  std::string digest;
};

/// Throws CompileError where there is no such file.
const DeviceSource& find_device_source(std::string_view name);

/// 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

}  // namespace tilesweep
