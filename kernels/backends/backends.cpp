#include "tilesweep/kernels/backends/backends.hpp"

#include <fmt/core.h>

#include "tilesweep/kernels/backends/cpu_device.hpp"

namespace tilesweep {

std::vector<BackendReport> survey_backends() { return {{"cpu", {describe_cpu()}}}; }

std::shared_ptr<Device> open_device(std::string_view name) {
  if (!name.empty() && name != "cpu") throw InputError(fmt::format("no device '{}'", name));
  static const auto cpu = std::make_shared<CpuDevice>();
  return cpu;
}

}  // namespace tilesweep
