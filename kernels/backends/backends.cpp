#include "tilesweep/kernels/backends/backends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "tilesweep/cost_model/words.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/kernels/backends/gpu_backends.hpp"

namespace tilesweep {
namespace {

struct Backend {
  std::string_view name;
  std::vector<DeviceInfo> (*list)();
  std::shared_ptr<Device> (*open)(int ordinal);
};

constexpr Backend backends[] = {
    {"cuda", list_cuda_devices, open_cuda_device},
    {"hip", list_hip_devices, open_hip_device},
    {"cpu", [] { return std::vector{describe_cpu()}; },
     [](int) -> std::shared_ptr<Device> { return std::make_shared<CpuDevice>(); }},
};

BackendReport survey(const Backend& backend) {
  try {
    return {backend.name, backend.list()};
  } catch (const std::runtime_error& error) {
    return {backend.name, {}, error.what()};
  }
}

std::string default_device_name() {
  for (const Backend& backend : backends) {
    const BackendReport report = survey(backend);
    if (!report.devices.empty()) return report.devices.front().name;
  }
  return "cpu";
}

std::shared_ptr<Device> open_named(std::string_view name) {
  const std::string_view kind = name.substr(0, name.find(':'));
  const auto* backend = std::ranges::find(backends, kind, &Backend::name);
  if (backend == std::end(backends)) {
    throw InputError(fmt::format("unknown device '{}'. Allowed: cpu, cuda:N, hip:N", name));
  }
  const BackendReport report = survey(*backend);
  if (report.devices.empty()) throw InputError(fmt::format("no device '{}': {}", name, report.reason));
  std::vector<std::string_view> names;
  for (const DeviceInfo& info : report.devices) {
    if (info.name == name) return backend->open(static_cast<int>(names.size()));
    names.push_back(info.name);
  }
  throw InputError(fmt::format("no device '{}'. This machine has {}", name, fmt::join(names, ", ")));
}

}  // namespace

std::vector<BackendReport> survey_backends() {
  std::vector<BackendReport> reports;
  for (const Backend& backend : backends) reports.push_back(survey(backend));
  return reports;
}

std::shared_ptr<Device> open_device(std::string_view name) {
  if (name.empty()) {
    static const std::string first = default_device_name();
    name = first;
  }
  static std::mutex mutex;
  // Never destroyed: buffers and kernels in other static objects refer to their device.
  static auto& opened = *new std::map<std::string, std::shared_ptr<Device>, std::less<>>;
  const std::lock_guard lock(mutex);
  const std::string key = lower_case(name);
  const auto found = opened.find(key);
  return found != opened.end() ? found->second : opened.emplace(key, open_named(key)).first->second;
}

}  // namespace tilesweep
