#include "tilesweep/kernels/backends/cuda/nvml.hpp"

#include <nvml.h>

#include <memory>
#include <vector>

#include "tilesweep/kernels/backends/vendor_library.hpp"

namespace tilesweep {
namespace {

struct NvmlApi {
  VendorLibrary library{{"libnvidia-ml.so.1"}, {""}};
  decltype(&nvmlErrorString) describe = library.find<decltype(describe)>("nvmlErrorString");
  TILESWEEP_BIND(initialize, nvmlInit_v2);
  TILESWEEP_BIND(find_card, nvmlDeviceGetHandleByUUID);
  TILESWEEP_BIND(clock, nvmlDeviceGetClockInfo);
  TILESWEEP_BIND(power, nvmlDeviceGetPowerUsage);
  TILESWEEP_BIND(processes, nvmlDeviceGetComputeRunningProcesses_v3);
  // CUDA 13 deprecates these two, but the drivers of CUDA 12.0 lack their successors.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  TILESWEEP_BIND(temperature, nvmlDeviceGetTemperature);
  TILESWEEP_BIND(throttle_reasons, nvmlDeviceGetCurrentClocksThrottleReasons);
#pragma GCC diagnostic pop
};

const NvmlApi* open_nvml() {
  try {
    auto api = std::make_unique<NvmlApi>();
    return api->initialize.unchecked() == NVML_SUCCESS ? api.release() : nullptr;
  } catch (const Unavailable&) {
    return nullptr;
  }
}

/// Idling, and clocks that an administrator fixed, are left out: neither disturbs a measurement.
std::string name_throttle_reasons(unsigned long long bits) {
  constexpr std::pair<unsigned long long, const char*> reasons[] = {
      {nvmlClocksThrottleReasonSwPowerCap, "power_cap"},
      {nvmlClocksThrottleReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown, "thermal"},
      {nvmlClocksThrottleReasonHwPowerBrakeSlowdown, "power_brake"},
      {nvmlClocksThrottleReasonHwSlowdown, "hardware_slowdown"},
      {nvmlClocksThrottleReasonSyncBoost, "sync_boost"},
  };
  std::string names;
  for (const auto& [mask, name] : reasons) {
    if ((bits & mask) != 0) names.append(names.empty() ? "" : ",").append(name);
  }
  return names;
}

/// In a container the process ids may be the host's, so processes are counted and not matched.
std::optional<int> count_other_processes(const NvmlApi& nvml, nvmlDevice_t card) {
  unsigned count = 64;
  // Some drivers write larger records than the header declares.
  std::vector<nvmlProcessInfo_t> processes(2 * count);
  const nvmlReturn_t result = nvml.processes.unchecked(card, &count, processes.data());
  // A list that lacks even this process is being hidden from it.
  if ((result != NVML_SUCCESS && result != NVML_ERROR_INSUFFICIENT_SIZE) || count == 0) return std::nullopt;
  return count - 1;
}

}  // namespace

Sensors read_nvml_sensors(const std::string& uuid) {
  static const NvmlApi* const nvml = open_nvml();
  nvmlDevice_t card = nullptr;
  const auto find = [&](const std::string& name) {
    return nvml->find_card.unchecked(name.c_str(), &card) == NVML_SUCCESS;
  };
  if (nvml == nullptr || !(find(uuid) || find("MIG" + uuid.substr(3)))) return {};

  const auto read = [&](const auto& call, auto... which) -> std::optional<int> {
    unsigned value = 0;
    if (call.unchecked(card, which..., &value) != NVML_SUCCESS) return std::nullopt;
    return value;
  };
  Sensors sensors{.core_mhz = read(nvml->clock, NVML_CLOCK_SM),
                  .memory_mhz = read(nvml->clock, NVML_CLOCK_MEM),
                  .temperature_c = read(nvml->temperature, NVML_TEMPERATURE_GPU),
                  .other_processes = count_other_processes(*nvml, card)};
  if (const auto milliwatts = read(nvml->power)) sensors.power_w = *milliwatts / 1000.0;
  if (unsigned long long bits = 0; nvml->throttle_reasons.unchecked(card, &bits) == NVML_SUCCESS) {
    sensors.throttle_reasons = name_throttle_reasons(bits);
  }
  return sensors;
}

}  // namespace tilesweep
