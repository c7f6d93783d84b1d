# Adds the GPU back ends to tilesweep_kernels. The build needs only the vendors' headers.

# tilesweep_vendor_part(NAME HEADERS file... HINTS folder... GPU device-file... INSTALL text SOURCES file...)
# builds SOURCES, and defines TILESWEEP_NAME, where one folder has all the HEADERS. A machine that has the GPU
# must have them too, unless TILESWEEP_NAME is OFF.
function(tilesweep_vendor_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "INSTALL" "HEADERS;HINTS;GPU;SOURCES")
  set(TILESWEEP_${name} AUTO CACHE STRING "Build with ${name}: AUTO, ON or OFF")
  string(TOUPPER "${TILESWEEP_${name}}" wanted)
  if(NOT wanted)
    message(STATUS "tilesweep: ${name} is not built: TILESWEEP_${name} is OFF")
    return()
  endif()

  function(has_all_headers result folder)
    foreach(header IN LISTS arg_HEADERS)
      if(NOT EXISTS ${folder}/${header})
        set(${result} FALSE PARENT_SCOPE)
      endif()
    endforeach()
    if(name STREQUAL CUDA AND EXISTS ${folder}/cuda.h)
      file(STRINGS ${folder}/cuda.h too_old REGEX "^#define CUDA_VERSION (1[01]|[0-9])[0-9][0-9][0-9]$")
      if(too_old)
        set(${result} FALSE PARENT_SCOPE)
      endif()
    endif()
  endfunction()
  list(GET arg_HEADERS 0 first)
  find_path(TILESWEEP_${name}_INCLUDE_DIR ${first} HINTS ${arg_HINTS}
            PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include VALIDATOR has_all_headers)
  set(folder ${TILESWEEP_${name}_INCLUDE_DIR})

  if(folder)
    message(STATUS "tilesweep: ${name} is built, with the headers in ${folder}")
    target_sources(tilesweep_kernels PRIVATE ${arg_SOURCES})
    target_include_directories(tilesweep_kernels SYSTEM PRIVATE ${folder})
    target_compile_definitions(tilesweep_kernels PRIVATE TILESWEEP_${name})
    set_property(GLOBAL PROPERTY TILESWEEP_${name}_BUILT TRUE)
    return()
  endif()
  list(JOIN arg_HEADERS ", " headers)
  set(gpu "")
  if(arg_GPU)
    file(GLOB gpu ${arg_GPU})
  endif()
  if(gpu OR NOT wanted STREQUAL AUTO)
    message(FATAL_ERROR "tilesweep needs ${name}'s headers (${headers}) to use the GPU. "
                        "${arg_INSTALL}. To build without ${name}, pass -DTILESWEEP_${name}=OFF.")
  endif()
  message(STATUS "tilesweep: ${name} is not built: its headers (${headers}) were not found")
endfunction()

find_program(TILESWEEP_NVCC nvcc)
mark_as_advanced(TILESWEEP_NVCC)
set(cuda_roots ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH})
if(TILESWEEP_NVCC)
  file(REAL_PATH ${TILESWEEP_NVCC} nvcc)
  cmake_path(SET nvcc_root NORMALIZE ${nvcc}/../..)
  list(APPEND cuda_roots ${nvcc_root})
endif()
list(APPEND cuda_roots /usr/local/cuda)
set(nvidia_gpu /dev/nvidia? /proc/driver/nvidia/gpus/*)

file(GLOB cuda_sources CONFIGURE_DEPENDS backends/cuda/*.cpp backends/cublaslt*.cpp)
list(FILTER cuda_sources EXCLUDE REGEX "/nvml.cpp$")
tilesweep_vendor_part(CUDA
  HEADERS cudaTypedefs.h cuda.h nvrtc.h cublasLt.h
  HINTS ${cuda_roots}
  GPU ${nvidia_gpu}
  INSTALL "Install the CUDA toolkit, 12.0 or later (nvidia-cuda-dev on Ubuntu 24.04), or set CUDA_HOME to one"
  SOURCES ${cuda_sources})

get_property(cuda_built GLOBAL PROPERTY TILESWEEP_CUDA_BUILT)
if(cuda_built)
  # Only a sweep reads sensors, so an application's build does not insist on them.
  set(sweeps_on "")
  if(TILESWEEP_TOOLS)
    set(sweeps_on ${nvidia_gpu})
  endif()
  tilesweep_vendor_part(NVML
    HEADERS nvml.h
    HINTS ${TILESWEEP_CUDA_INCLUDE_DIR} ${cuda_roots} ${PROJECT_BINARY_DIR}/nvml/nvidia/cu13
    GPU ${sweeps_on}
    INSTALL "Install cuda-nvml-dev, or run: pip install --target ${PROJECT_BINARY_DIR}/nvml nvidia-nvml-dev==13.0.87"
    SOURCES backends/cuda/nvml.cpp)
endif()

file(GLOB hip_sources CONFIGURE_DEPENDS backends/hip/*.cpp)
tilesweep_vendor_part(HIP
  HEADERS hip/hip_runtime_api.h hip/hiprtc.h hip/hip_version.h
  HINTS $ENV{ROCM_PATH} /opt/rocm
  GPU /dev/kfd
  INSTALL "Install ROCm's hip-dev or the distribution's libamdhip64-dev, or set ROCM_PATH"
  SOURCES ${hip_sources})

option(TILESWEEP_HIP_ON_NVIDIA "For tests only: run the HIP back end on an NVIDIA GPU" OFF)
if(TILESWEEP_HIP_ON_NVIDIA)
  find_package(CUDAToolkit REQUIRED GLOBAL)
  target_link_libraries(tilesweep_kernels PRIVATE
    $<LINK_ONLY:CUDA::cuda_driver> $<LINK_ONLY:CUDA::cudart_static> $<LINK_ONLY:CUDA::nvrtc>)
  set_source_files_properties(${hip_sources} PROPERTIES INCLUDE_DIRECTORIES "${CUDAToolkit_INCLUDE_DIRS}"
    COMPILE_OPTIONS "-include;${PROJECT_SOURCE_DIR}/tests/backends/hip_on_nvidia.hpp")
  set(hip_platform NVIDIA)
else()
  set(hip_platform AMD)
endif()
# The second leaves out the templates that overload hipMalloc and others, whose addresses we take.
set_source_files_properties(${hip_sources} PROPERTIES
  COMPILE_DEFINITIONS "__HIP_PLATFORM_${hip_platform}__;__HIP_DISABLE_CPP_FUNCTIONS__")
