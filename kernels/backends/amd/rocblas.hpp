#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// The names of the rocBLAS that goes with a major version of HIP.
std::vector<std::string> rocblas_file_names(int hip_major);

/// Device::load_gemm through rocBLAS, which is opened on first use. The device must be the current one.
class Rocblas {
 public:
  Rocblas(Device& device, std::vector<std::string> file_names)
      : device_(device), file_names_(std::move(file_names)) {}

  OrRefusal<std::shared_ptr<const Gemm>> load(const GemmShape& shape);

 private:
  struct Handle;
  class Product;

  Device& device_;
  std::vector<std::string> file_names_;
  std::once_flag opened_;
  std::shared_ptr<Handle> handle_;
};

}  // namespace tilesweep
