#include <fmt/core.h>

#include "../command.hpp"
#include "tilesweep/kernels/backends/backends.hpp"

namespace tilesweep::cli {
namespace {

void print(const DeviceInfo& info) {
  const Hardware& hardware = info.hardware;
  const auto row = [](std::string_view what, const std::string& value) {
    if (!value.empty()) fmt::print("  {:<9} {}\n", what, value);
  };
  fmt::print("{}: {} ({})\n", info.name, hardware.model, hardware.architecture);
  row("compute",
      hardware.is_cpu()
          ? fmt::format("{} cores", hardware.max_units)
          : fmt::format("{} multiprocessors, planes of {}, cubes of up to {} units and {} KiB shared",
                        hardware.multiprocessors, hardware.plane_size, hardware.max_units,
                        hardware.shared_bytes >> 10));
  const double cache_mib = hardware.last_level_cache_bytes / 0x1p20;
  row("memory", fmt::format("{:.1f} GiB, last-level cache {}", hardware.memory_bytes / 0x1p30,
                            cache_mib > 0 ? fmt::format("{:g} MiB", cache_mib) : "unknown"));
  row("driver", info.driver);
  row("compiler", info.compiler);
  row("uuid", info.uuid);
}

const Command devices("devices", "List each back end's devices, or why it has none", [](CLI::App&) -> Action {
  return [] {
    std::string first;
    for (const BackendReport& backend : survey_backends()) {
      if (backend.devices.empty()) fmt::print("{}: no device: {}\n", backend.name, backend.reason);
      for (const DeviceInfo& info : backend.devices) {
        print(info);
        if (first.empty()) first = info.name;
      }
    }
    fmt::print("default: {}\n", first);
    return Exit::done;
  };
});

}  // namespace
}  // namespace tilesweep::cli
