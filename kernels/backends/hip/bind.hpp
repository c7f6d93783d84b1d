#pragma once

#include "tilesweep/kernels/backends/vendor_library.hpp"

#ifdef __HIP_PLATFORM_NVIDIA__
// For tests only: on HIP's NVIDIA platform, each function is an inline call into CUDA.
#define TILESWEEP_BIND_HIP(member, function) \
  VendorCall<decltype(&(function))> member { #function, &(function), describe }
#else
// Going through a second macro expands the name first. From HIP 6, hipGetDeviceProperties is a macro for
// the symbol that fills the header's struct; the symbol of the old name fills the old struct.
#define TILESWEEP_BIND_HIP(member, function) TILESWEEP_BIND(member, function)
#endif
