#pragma once

#include <memory>
#include <vector>

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

// All throw Unavailable, with the reason, where the back end was not built or finds no GPU.

std::vector<DeviceInfo> list_cuda_devices();
std::shared_ptr<Device> open_cuda_device(int ordinal);

std::vector<DeviceInfo> list_hip_devices();
std::shared_ptr<Device> open_hip_device(int ordinal);

}  // namespace tilesweep
