#include "tilesweep/kernels/backends/cuda/api.hpp"

#include <fmt/core.h>

#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/gpu_device.hpp"

namespace tilesweep {

const CudaApi& CudaApi::get() {
  static const auto* const api = new CudaApi;
  return *api;
}

CudaApi::CudaApi() {
  if (const CUresult result = initialize.unchecked(0); result != CUDA_SUCCESS) {
    const char* name = "an unknown error";
    error_name.unchecked(result, &name);
    throw Unavailable(fmt::format("cuInit failed: {}", name != nullptr ? name : std::to_string(result)));
  }
  driver_version(&version);
}

const char* CudaApi::describe(CUresult result) {
  const char* name = nullptr;
  get().error_name.unchecked(result, &name);
  return name != nullptr ? name : "an unknown error";
}

void* CudaApi::address_of(const char* function, int function_version) const {
  void* address = nullptr;
  library.find<PFN_cuGetProcAddress_v12000>("cuGetProcAddress_v2")(
      function, &address, function_version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
  if (address == nullptr) throw Unavailable(fmt::format("{} has no {}", library.path().string(), function));
  return address;
}

int CudaApi::device_count() const {
  int count = 0;
  count_devices(&count);
  if (count == 0) throw Unavailable("the driver finds no GPU");
  return count;
}

DeviceInfo CudaApi::describe_device(int ordinal) const {
  CUdevice device = 0;
  find_device(&device, ordinal);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    device_attribute(&value, which, device);
    return value;
  };
  char model[256] = {};
  device_name(model, sizeof(model) - 1, device);
  CUuuid uuid{};
  device_uuid(&uuid, device);
  std::size_t memory = 0;
  device_memory(&memory, device);
  const Hardware hardware{
      .model = model,
      .architecture = fmt::format("sm_{}{}", attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                                  attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
      .platform = Platform::nvidia,
      .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .plane_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .max_units = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .max_cubes_x = attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
      .max_cubes_y = attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
      .last_level_cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .memory_bytes = static_cast<std::int64_t>(memory),
  };
  // The file's name holds the driver's own release, which no call of the driver reports.
  const std::string file = library.path().filename();
  return {.name = fmt::format("cuda:{}", ordinal),
          .hardware = hardware,
          .uuid = nvidia_uuid(uuid.bytes),
          .driver = fmt::format("CUDA {}.{} ({})", version / 1000, version % 1000 / 10, file)};
}

OrRefusal<std::unique_ptr<Toolchain>> CudaApi::toolchain(std::string_view architecture) const {
  return find_toolchain(architecture, version / 1000);
}

CUcontext CudaApi::open_context(int ordinal) const {
  CUdevice device = 0;
  find_device(&device, ordinal);
  CUcontext context = nullptr;
  retain_primary_context(&context, device);
  return context;
}

CudaApi::Launchable CudaApi::prepare(CUfunction function, const Hardware& hardware) const {
  int static_shared_bytes = 0;
  function_attribute(&static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                         static_cast<int>(hardware.shared_bytes) - static_shared_bytes);
  int compiled_for = 0;
  function_attribute(&compiled_for, CU_FUNC_ATTRIBUTE_BINARY_VERSION, function);
  // Older drivers cannot capture such a launch in a graph.
  return {function, compiled_for >= 90 && version >= 12030};
}

void CudaApi::launch(const Launchable& kernel, const LaunchShape& shape, void** arguments,
                     CUstream stream) const {
  CUlaunchAttribute early{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{.gridDimX = shape.cubes_x,
                              .gridDimY = shape.cubes_y,
                              .gridDimZ = 1,
                              .blockDimX = shape.units,
                              .blockDimY = 1,
                              .blockDimZ = 1,
                              .sharedMemBytes = shape.shared_bytes,
                              .hStream = stream,
                              .attrs = &early,
                              .numAttrs = kernel.starts_early ? 1U : 0U};
  launch_kernel(&config, kernel.function, arguments, nullptr);
}

void CudaApi::copy(void* target, const void* source, std::size_t bytes, CUstream stream) const {
  copy_async(reinterpret_cast<CUdeviceptr>(target), reinterpret_cast<CUdeviceptr>(source), bytes, stream);
}

}  // namespace tilesweep
