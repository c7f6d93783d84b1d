#include <cuda.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>

#include "tilesweep/kernels/backends/toolchain.hpp"

namespace tilesweep {
namespace {

/// The first to accept C++20.
constexpr int oldest_major = 12;

struct NvrtcApi {
  using Program = nvrtcProgram;

  VendorLibrary library;
  decltype(&nvrtcGetErrorString) describe = library.find<decltype(describe)>("nvrtcGetErrorString");
  TILESWEEP_BIND(version, nvrtcVersion);
  TILESWEEP_BIND(count_architectures, nvrtcGetNumSupportedArchs);
  TILESWEEP_BIND(architectures, nvrtcGetSupportedArchs);
  TILESWEEP_BIND(create, nvrtcCreateProgram);
  TILESWEEP_BIND(destroy, nvrtcDestroyProgram);
  TILESWEEP_BIND(compile, nvrtcCompileProgram);
  TILESWEEP_BIND(log_size, nvrtcGetProgramLogSize);
  TILESWEEP_BIND(log, nvrtcGetProgramLog);
  TILESWEEP_BIND(code_size, nvrtcGetCUBINSize);
  TILESWEEP_BIND(code, nvrtcGetCUBIN);
};

/// The 40 of "Used 40 registers".
int number_before(std::string_view log, std::string_view words) {
  const std::size_t end = log.find(words);
  if (end == std::string_view::npos) throw std::runtime_error(fmt::format("ptxas did not report{}", words));
  return std::atoi(&log[log.find_last_not_of("0123456789", end - 1) + 1]);
}

class Nvrtc final : public Toolchain {
 public:
  Nvrtc(int library_major, std::string_view architecture)
      : api_{VendorLibrary({fmt::format("libnvrtc.so.{}", library_major)}, cuda_folders())} {
    int major = 0;
    int minor = 0;
    api_.version(&major, &minor);
    version = fmt::format("NVRTC {}.{}", major, minor);
    const int capability = std::stoi(std::string(architecture.substr(3)));
    if (!supports(capability))
      throw Unavailable(fmt::format("{} does not support {}", version, architecture));
    // NVRTC opens this by name alone, which fails where its own folder is not on the loader's path.
    VendorLibrary({fmt::format("libnvrtc-builtins.so.{}.{}", major, minor)},
                  {api_.library.path().parent_path(), ""});

    // Only sm_90a has wgmma.
    options = {fmt::format("--gpu-architecture=sm_{}{}", capability, capability == 90 ? "a" : ""),
               "--std=c++20", "--ptxas-options=--verbose"};
    if (std::pair(major, minor) >= std::pair(12, 4)) options.emplace_back("--minimal");
    // Without this it starts the driver, for a cache of its own.
    if (std::pair(major, minor) >= std::pair(12, 9)) options.emplace_back("--no-cache");
  }

  Binary compile(const std::string& source, std::span<const EmbeddedFile> headers) const override {
    return compile_program(api_, options, source, headers);
  }

  KernelResources resources(const Binary& binary, std::string_view entry) const override {
    const std::size_t start = binary.log.find(fmt::format("Function properties for {}\n", entry));
    const std::string_view log = std::string_view(binary.log).substr(std::min(start, binary.log.size()));
    return {.registers = number_before(log, " registers"),
            .spilled_bytes = number_before(log, " bytes spill stores"),
            .stack_bytes = number_before(log, " bytes stack frame")};
  }

 private:
  bool supports(int capability) const {
    int count = 0;
    api_.count_architectures(&count);
    std::vector<int> capabilities(count);
    api_.architectures(capabilities.data());
    return std::ranges::count(capabilities, capability) != 0;
  }

  NvrtcApi api_;
};

}  // namespace

std::unique_ptr<Toolchain> find_nvrtc(std::string_view architecture, int driver_major) {
  // A driver loads code from its own major version and from older ones, which also support older cards.
  std::string reasons;
  for (int major = driver_major != 0 ? driver_major : CUDA_VERSION / 1000; major >= oldest_major; --major) {
    try {
      return std::make_unique<Nvrtc>(major, architecture);
    } catch (const Unavailable& error) {
      reasons += fmt::format("{}; ", error.what());
    }
  }
  throw Unavailable(reasons + "set CUDA_HOME to a CUDA toolkit that suits the card and its driver");
}

}  // namespace tilesweep
