// Included before the HIP back end's sources in a build with TILESWEEP_HIP_ON_NVIDIA. It lets g++ read
// HIP 5.2's headers for the NVIDIA platform with CUDA 12 or 13, and adds the wrappers that they lack.
#pragma once
#pragma GCC system_header

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstring>

// Only wrappers that the back end never calls use these, which CUDA has since removed or changed.
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#if CUDA_VERSION >= 13000
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED

/// hipGetDeviceProperties copies these removed members, which the back end never reads.
struct PropertiesOfCuda12 : cudaDeviceProp {
  int clockRate = 0, memoryClockRate = 0, computeMode = 0;
  int cooperativeMultiDeviceLaunch = 0, kernelExecTimeoutEnabled = 0;
};
#define cudaDeviceProp PropertiesOfCuda12
#endif

// hipRTC would return PTX here, which the driver compiles as it is loaded, one kernel at a time.
#define nvrtcGetPTX nvrtcGetCUBIN
#define nvrtcGetPTXSize nvrtcGetCUBINSize

#include <hip/hip_runtime_api.h>

template <auto function>
struct FromCuda;
template <class... Parameters, cudaError_t (*function)(Parameters...)>
struct FromCuda<function> {
  static hipError_t call(Parameters... arguments) { return hipCUDAErrorTohipError(function(arguments...)); }
};

#define hipThreadExchangeStreamCaptureMode FromCuda<cudaThreadExchangeStreamCaptureMode>::call
#define hipStreamBeginCapture FromCuda<cudaStreamBeginCapture>::call
#define hipStreamEndCapture FromCuda<cudaStreamEndCapture>::call
#define hipGraphInstantiateWithFlags FromCuda<cudaGraphInstantiateWithFlags>::call
#define hipGraphUpload FromCuda<cudaGraphUpload>::call
#define hipGraphLaunch FromCuda<cudaGraphLaunch>::call
#define hipGraphExecDestroy FromCuda<cudaGraphExecDestroy>::call
#define hipGraphDestroy FromCuda<cudaGraphDestroy>::call
