#include "tilesweep/kernels/backends/cublaslt.hpp"
#include "tilesweep/kernels/backends/cuda/api.hpp"
#include "tilesweep/kernels/backends/cuda/nvml.hpp"
#include "tilesweep/kernels/backends/gpu_backends.hpp"
#include "tilesweep/kernels/backends/gpu_device.hpp"

namespace tilesweep {
namespace {

class CudaDevice final : public GpuDevice<CudaApi> {
 public:
  using GpuDevice::GpuDevice;

  Sensors sensors() const override { return read_nvml_sensors(info().uuid); }
  OrRefusal<std::shared_ptr<const Gemm>> load_gemm(const GemmShape& shape) override {
    return load_gemm_here([&] { return load_cublaslt_gemm(shape); });
  }
};

}  // namespace

std::vector<DeviceInfo> list_cuda_devices() { return list_gpus(CudaApi::get()); }

std::shared_ptr<Device> open_cuda_device(int ordinal) {
  return std::make_shared<CudaDevice>(CudaApi::get(), ordinal);
}

}  // namespace tilesweep
