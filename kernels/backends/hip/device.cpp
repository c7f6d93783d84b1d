#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <unistd.h>

#include <cstring>

#include "tilesweep/kernels/backends/amd/hardware.hpp"
#include "tilesweep/kernels/backends/amd/rocblas.hpp"
#include "tilesweep/kernels/backends/gpu_backends.hpp"
#include "tilesweep/kernels/backends/gpu_device.hpp"
#include "tilesweep/kernels/backends/hip/bind.hpp"

namespace tilesweep {
namespace {

/// The HIP runtime, under the names that GpuDevice uses.
struct HipApi {
  using Context = int;
  using Stream = hipStream_t;
  using Address = void*;
  using Module = hipModule_t;
  using Function = hipFunction_t;
  using Launchable = hipFunction_t;
  using Event = hipEvent_t;
  using Graph = hipGraph_t;
  using Executable = hipGraphExec_t;
  static constexpr auto out_of_memory = hipErrorOutOfMemory;
  static constexpr auto relaxed_capture = hipStreamCaptureModeRelaxed;
  static constexpr unsigned non_blocking_stream = hipStreamNonBlocking;
  /// A running kernel sees the host's writes only in coherent memory.
  static constexpr unsigned mapped_host_memory = hipHostMallocMapped | hipHostMallocCoherent;
  /// hipModuleLoadData does not promise to copy the code.
  static constexpr bool module_copies_code = false;

  class Scope {
   public:
    Scope(const HipApi& api, int device) : api_(api), device_(device), previous_(device) {
      api.current_device.attempt(&previous_);
      api.set_device.attempt(device);
    }
    ~Scope() {
      if (previous_ != device_) api_.set_device.attempt(previous_);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    const HipApi& api_;
    int device_;
    int previous_;
  };

#ifdef __HIP_PLATFORM_NVIDIA__
  decltype(&hipGetErrorName) describe = hipGetErrorName;
#else
  /// Only the headers' major version: structs and enumerators differ in the others.
  VendorLibrary library{{fmt::format("libamdhip64.so.{}", HIP_VERSION_MAJOR)}, rocm_folders()};
  decltype(&hipGetErrorName) describe = library.find<decltype(describe)>("hipGetErrorName");
#endif
  TILESWEEP_BIND_HIP(runtime_version, hipRuntimeGetVersion);
  TILESWEEP_BIND_HIP(count_devices, hipGetDeviceCount);
  TILESWEEP_BIND_HIP(device_properties, hipGetDeviceProperties);
  TILESWEEP_BIND_HIP(device_uuid, hipDeviceGetUuid);
  TILESWEEP_BIND_HIP(current_device, hipGetDevice);
  TILESWEEP_BIND_HIP(set_device, hipSetDevice);
  TILESWEEP_BIND_HIP(allocate, hipMalloc);
  TILESWEEP_BIND_HIP(free, hipFree);
  TILESWEEP_BIND_HIP(allocate_host, hipHostMalloc);
  TILESWEEP_BIND_HIP(copy_async, hipMemcpyAsync);
  TILESWEEP_BIND_HIP(create_stream, hipStreamCreateWithFlags);
  TILESWEEP_BIND_HIP(synchronize_stream, hipStreamSynchronize);
  TILESWEEP_BIND_HIP(load_module, hipModuleLoadData);
  TILESWEEP_BIND_HIP(find_function, hipModuleGetFunction);
  TILESWEEP_BIND_HIP(launch_kernel, hipModuleLaunchKernel);
  TILESWEEP_BIND_HIP(exchange_capture_mode, hipThreadExchangeStreamCaptureMode);
  TILESWEEP_BIND_HIP(begin_capture, hipStreamBeginCapture);
  TILESWEEP_BIND_HIP(end_capture, hipStreamEndCapture);
  TILESWEEP_BIND_HIP(instantiate_graph, hipGraphInstantiateWithFlags);
#if HIP_VERSION_MAJOR >= 6 || defined(__HIP_PLATFORM_NVIDIA__)
  TILESWEEP_BIND_HIP(upload_graph, hipGraphUpload);
#endif
  TILESWEEP_BIND_HIP(launch_graph, hipGraphLaunch);
  TILESWEEP_BIND_HIP(destroy_executable, hipGraphExecDestroy);
  TILESWEEP_BIND_HIP(destroy_graph, hipGraphDestroy);
  TILESWEEP_BIND_HIP(create_event, hipEventCreateWithFlags);
  TILESWEEP_BIND_HIP(record_event, hipEventRecord);
  TILESWEEP_BIND_HIP(elapsed_time, hipEventElapsedTime);

  static const HipApi& get() {
    static const auto* const api = new HipApi;
    return *api;
  }

  int device_count() const {
    int count = 0;
    const hipError_t result = count_devices.unchecked(&count);
    if (result == hipSuccess && count > 0) return count;
    const std::string driver =
        access("/dev/kfd", R_OK | W_OK) == 0 ? "" : fmt::format("; /dev/kfd: {}", std::strerror(errno));
    throw Unavailable(fmt::format("HIP {} finds no GPU ({}{})", HIP_VERSION_MAJOR, describe(result), driver));
  }

  DeviceInfo describe_device(int ordinal) const {
    hipDeviceProp_t properties{};
    device_properties(&properties, ordinal);
    hipUUID uuid{};
    device_uuid(&uuid, ordinal);
    int version = 0;
    runtime_version(&version);
    DeviceInfo info{.name = fmt::format("hip:{}", ordinal),
                    .hardware = {.model = properties.name,
                                 .multiprocessors = properties.multiProcessorCount,
                                 .plane_size = properties.warpSize,
                                 .max_units = properties.maxThreadsPerBlock,
                                 .shared_bytes = static_cast<std::int64_t>(properties.sharedMemPerBlock),
                                 .max_cubes_x = properties.maxGridSize[0],
                                 .last_level_cache_bytes = properties.l2CacheSize,
                                 .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem)}};
#ifdef __HIP_PLATFORM_NVIDIA__
    // A model of its own, so that its times are never taken for CUDA's, or for AMD's.
    info.hardware.model += " (HIP on CUDA)";
    info.hardware.architecture = fmt::format("sm_{}{}", properties.major, properties.minor);
    info.hardware.platform = Platform::nvidia;
    info.uuid = nvidia_uuid(uuid.bytes);
    info.driver = fmt::format("HIP {}.{} on CUDA {}.{}", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, version / 1000,
                              version % 1000 / 10);
#else
    info.hardware = amd_hardware(info.hardware, properties.gcnArchName);
    // Sixteen hexadecimal digits, as rocminfo prints them.
    info.uuid = "GPU-" + std::string(uuid.bytes, strnlen(uuid.bytes, sizeof(uuid.bytes)));
    info.driver =
        fmt::format("HIP {}.{}.{}", version / 10'000'000, version / 100'000 % 100, version % 100'000);
#endif
    return info;
  }

  static OrRefusal<std::unique_ptr<Toolchain>> toolchain(std::string_view architecture) {
    try {
      return find_hiprtc(architecture, HIP_VERSION_MAJOR);
    } catch (const Unavailable& error) {
      return Refusal{error.what()};
    }
  }

  static int open_context(int ordinal) { return ordinal; }
  static hipFunction_t prepare(hipFunction_t function, const Hardware& /*hardware*/) { return function; }

  /// HIP 5.2's header says that `kernelParams` is not implemented, but its library does implement it.
  void launch(hipFunction_t function, const LaunchShape& shape, void** arguments, hipStream_t stream) const {
    launch_kernel(function, shape.cubes_x, shape.cubes_y, 1, shape.units, 1, 1, shape.shared_bytes, stream,
                  arguments, nullptr);
  }

  void copy(void* target, const void* source, std::size_t bytes, hipStream_t stream) const {
    copy_async(target, source, bytes, hipMemcpyDefault, stream);
  }
};

class HipDevice final : public GpuDevice<HipApi> {
 public:
  using GpuDevice::GpuDevice;

  OrRefusal<std::shared_ptr<const Gemm>> load_gemm(const GemmShape& shape) override {
    if (hardware().platform != Platform::amd) return Refusal{"rocBLAS needs an AMD GPU"};
    return load_gemm_here([&] { return blas_.load(shape); });
  }

 private:
  Rocblas blas_{*this, rocblas_file_names(HIP_VERSION_MAJOR)};
};

}  // namespace

std::vector<DeviceInfo> list_hip_devices() { return list_gpus(HipApi::get()); }

std::shared_ptr<Device> open_hip_device(int ordinal) {
  return std::make_shared<HipDevice>(HipApi::get(), ordinal);
}

}  // namespace tilesweep
