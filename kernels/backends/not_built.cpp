// Stands in for a back end whose headers the build did not find.
#include "tilesweep/kernels/backends/cuda/nvml.hpp"
#include "tilesweep/kernels/backends/gpu_backends.hpp"
#include "tilesweep/kernels/backends/toolchain.hpp"

namespace tilesweep {

#ifndef TILESWEEP_CUDA
constexpr const char* no_cuda = "not built: configure again with the CUDA toolkit (12.0 or later) installed";
std::vector<DeviceInfo> list_cuda_devices() { throw Unavailable(no_cuda); }
std::shared_ptr<Device> open_cuda_device(int) { throw Unavailable(no_cuda); }
std::unique_ptr<Toolchain> find_nvrtc(std::string_view, int) { throw Unavailable(no_cuda); }
#endif

#ifndef TILESWEEP_NVML
Sensors read_nvml_sensors(const std::string&) { return {}; }
#endif

#ifndef TILESWEEP_HIP
constexpr const char* no_hip = "not built: configure again with ROCm or libamdhip64-dev installed";
std::vector<DeviceInfo> list_hip_devices() { throw Unavailable(no_hip); }
std::shared_ptr<Device> open_hip_device(int) { throw Unavailable(no_hip); }
std::unique_ptr<Toolchain> find_hiprtc(std::string_view, int) { throw Unavailable(no_hip); }
#endif

}  // namespace tilesweep
