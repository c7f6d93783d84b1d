#pragma once

#include <cudaTypedefs.h>

#include "tilesweep/kernels/backends/toolchain.hpp"
#include "tilesweep/kernels/device.hpp"

// cuda.h maps some names to symbols that older drivers lack, so each is asked for at the version of its type.
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a declared name.
#define TILESWEEP_BIND_CUDA(member, function, version) \
  VendorCall<PFN_##function##_v##version> member = bind<PFN_##function##_v##version>(#function, version)
// NOLINTEND(bugprone-macro-parentheses)

namespace tilesweep {

/// The CUDA driver, from 12.0, under the names that GpuDevice uses.
struct CudaApi {
  using Context = CUcontext;
  using Stream = CUstream;
  using Address = CUdeviceptr;
  using Module = CUmodule;
  using Function = CUfunction;
  using Event = CUevent;
  using Graph = CUgraph;
  using Executable = CUgraphExec;
  static constexpr auto out_of_memory = CUDA_ERROR_OUT_OF_MEMORY;
  static constexpr auto relaxed_capture = CU_STREAM_CAPTURE_MODE_RELAXED;
  static constexpr unsigned non_blocking_stream = CU_STREAM_NON_BLOCKING;
  static constexpr unsigned mapped_host_memory = CU_MEMHOSTALLOC_DEVICEMAP;
  static constexpr bool module_copies_code = true;

  struct Launchable {
    CUfunction function;
    /// May start while the kernel before it drains; see await_inputs().
    bool starts_early;
  };

  /// Where the context cannot be entered, the next call fails and says why.
  class Scope {
   public:
    Scope(const CudaApi& api, CUcontext context) : api_(api) {
      CUcontext current = nullptr;
      api.current_context.unchecked(&current);
      pushed_ = current != context && api.push_context.unchecked(context) == CUDA_SUCCESS;
    }
    ~Scope() {
      CUcontext popped = nullptr;
      if (pushed_) api_.pop_context.unchecked(&popped);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    const CudaApi& api_;
    bool pushed_;
  };

  /// Throws Unavailable where there is no driver or no GPU.
  static const CudaApi& get();

  int device_count() const;
  DeviceInfo describe_device(int ordinal) const;
  OrRefusal<std::unique_ptr<Toolchain>> toolchain(std::string_view architecture) const;
  /// The primary context, which the CUDA runtime and PyTorch use too.
  CUcontext open_context(int ordinal) const;
  Launchable prepare(CUfunction function, const Hardware& hardware) const;
  void launch(const Launchable& kernel, const LaunchShape& shape, void** arguments, CUstream stream) const;
  void copy(void* target, const void* source, std::size_t bytes, CUstream stream) const;

  VendorLibrary library{{"libcuda.so.1"}, {""}};
  int version = 0;

  TILESWEEP_BIND_CUDA(initialize, cuInit, 2000);
  TILESWEEP_BIND_CUDA(error_name, cuGetErrorName, 6000);
  TILESWEEP_BIND_CUDA(driver_version, cuDriverGetVersion, 2020);
  TILESWEEP_BIND_CUDA(count_devices, cuDeviceGetCount, 2000);
  TILESWEEP_BIND_CUDA(find_device, cuDeviceGet, 2000);
  TILESWEEP_BIND_CUDA(device_name, cuDeviceGetName, 2000);
  TILESWEEP_BIND_CUDA(device_uuid, cuDeviceGetUuid, 11040);
  TILESWEEP_BIND_CUDA(device_memory, cuDeviceTotalMem, 3020);
  TILESWEEP_BIND_CUDA(device_attribute, cuDeviceGetAttribute, 2000);
  TILESWEEP_BIND_CUDA(retain_primary_context, cuDevicePrimaryCtxRetain, 7000);
  TILESWEEP_BIND_CUDA(current_context, cuCtxGetCurrent, 4000);
  TILESWEEP_BIND_CUDA(push_context, cuCtxPushCurrent, 4000);
  TILESWEEP_BIND_CUDA(pop_context, cuCtxPopCurrent, 4000);
  TILESWEEP_BIND_CUDA(allocate, cuMemAlloc, 3020);
  TILESWEEP_BIND_CUDA(free, cuMemFree, 3020);
  TILESWEEP_BIND_CUDA(allocate_host, cuMemHostAlloc, 2020);
  TILESWEEP_BIND_CUDA(copy_async, cuMemcpyAsync, 4000);
  TILESWEEP_BIND_CUDA(create_stream, cuStreamCreate, 2000);
  TILESWEEP_BIND_CUDA(synchronize_stream, cuStreamSynchronize, 2000);
  TILESWEEP_BIND_CUDA(load_module, cuModuleLoadData, 2000);
  TILESWEEP_BIND_CUDA(find_function, cuModuleGetFunction, 2000);
  TILESWEEP_BIND_CUDA(function_attribute, cuFuncGetAttribute, 2020);
  TILESWEEP_BIND_CUDA(set_function_attribute, cuFuncSetAttribute, 9000);
  TILESWEEP_BIND_CUDA(launch_kernel, cuLaunchKernelEx, 11060);
  TILESWEEP_BIND_CUDA(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, 10010);
  TILESWEEP_BIND_CUDA(begin_capture, cuStreamBeginCapture, 10010);
  TILESWEEP_BIND_CUDA(end_capture, cuStreamEndCapture, 10000);
  TILESWEEP_BIND_CUDA(instantiate_graph, cuGraphInstantiateWithFlags, 11040);
  TILESWEEP_BIND_CUDA(upload_graph, cuGraphUpload, 11010);
  TILESWEEP_BIND_CUDA(launch_graph, cuGraphLaunch, 10000);
  TILESWEEP_BIND_CUDA(destroy_executable, cuGraphExecDestroy, 10000);
  TILESWEEP_BIND_CUDA(destroy_graph, cuGraphDestroy, 10000);
  TILESWEEP_BIND_CUDA(create_event, cuEventCreate, 2000);
  TILESWEEP_BIND_CUDA(record_event, cuEventRecord, 2000);
  TILESWEEP_BIND_CUDA(elapsed_time, cuEventElapsedTime, 2000);

 private:
  CudaApi();
  static const char* describe(CUresult result);
  void* address_of(const char* function, int function_version) const;

  template <class Pointer>
  VendorCall<Pointer> bind(const char* function, int function_version) const {
    return {function, reinterpret_cast<Pointer>(address_of(function, function_version)), describe};
  }
};

}  // namespace tilesweep
