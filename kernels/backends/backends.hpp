#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// What one back end finds on this machine.
struct BackendReport {
  /// "cuda", "hip" or "cpu".
  std::string_view name;
  std::vector<DeviceInfo> devices;
  /// Why there are no devices.
  std::string reason;
};

/// Every back end, built or not, in the order that open_device("") tries them. It loads the vendors'
/// libraries, but makes no context on a GPU.
std::vector<BackendReport> survey_backends();

}  // namespace tilesweep
