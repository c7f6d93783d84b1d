#include <fmt/core.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include "tilesweep/kernels/backends/hip/bind.hpp"
#include "tilesweep/kernels/backends/toolchain.hpp"

namespace tilesweep {
namespace {

struct HiprtcApi {
  using Program = hiprtcProgram;

#ifdef __HIP_PLATFORM_NVIDIA__
  explicit HiprtcApi(int /*driver_major*/) {}
  decltype(&hiprtcGetErrorString) describe = hiprtcGetErrorString;
#else
  /// hipRTC's interface is the same in HIP 5, 6 and 7, so with no device any of them will do.
  static std::vector<std::string> file_names(int driver_major) {
    std::vector<std::string> names;
    for (int major = driver_major != 0 ? driver_major : std::max(HIP_VERSION_MAJOR, 7); major >= 5; --major) {
      names.push_back(fmt::format("libhiprtc.so.{}", major));
      // Early releases have it inside the runtime.
      if (major == 5) names.emplace_back("libamdhip64.so.5");
      if (driver_major != 0) break;
    }
    return names;
  }

  explicit HiprtcApi(int driver_major) : library(file_names(driver_major), rocm_folders()) {}
  VendorLibrary library;
  decltype(&hiprtcGetErrorString) describe = library.find<decltype(describe)>("hiprtcGetErrorString");
#endif
  TILESWEEP_BIND_HIP(create, hiprtcCreateProgram);
  TILESWEEP_BIND_HIP(destroy, hiprtcDestroyProgram);
  TILESWEEP_BIND_HIP(compile, hiprtcCompileProgram);
  TILESWEEP_BIND_HIP(log_size, hiprtcGetProgramLogSize);
  TILESWEEP_BIND_HIP(log, hiprtcGetProgramLog);
  TILESWEEP_BIND_HIP(code_size, hiprtcGetCodeSize);
  TILESWEEP_BIND_HIP(code, hiprtcGetCode);
};

/// hipRTC 5 aborts the process when it is asked for an architecture that came after it.
[[maybe_unused]] bool knows(std::string_view release, std::string_view architecture) {
  if (!release.starts_with("5.")) return true;
  const bool has_rdna3 = release >= "5.5";
  return architecture.starts_with("gfx90") || architecture.starts_with("gfx10") ||
         (has_rdna3 && architecture.starts_with("gfx110"));
}

/// The unsigned integer at the start of some MessagePack.
int unpack_integer(std::string_view bytes) {
  const auto tag = static_cast<unsigned char>(bytes.at(0));
  if (tag < 0x80) return tag;
  int value = 0;
  for (const char byte : bytes.substr(1, 1U << (tag & 3U)))
    value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

class Hiprtc final : public Toolchain {
 public:
  Hiprtc(std::string_view architecture, int driver_major) : api_(driver_major) {
#ifdef __HIP_PLATFORM_NVIDIA__
    int major = 0;
    int minor = 0;
    hiprtcVersion(&major, &minor);
    version = fmt::format("hipRTC on NVRTC {}.{}", major, minor);
    options = {fmt::format("--gpu-architecture={}{}", architecture, architecture == "sm_90" ? "a" : ""),
               "--std=c++20"};
#else
    // hiprtcVersion says 9.0 in every release, but the file is named like libhiprtc.so.6.3.42134.
    const std::string file = api_.library.path().filename();
    const std::string release = file.substr(file.rfind(".so.") + 4);
    version = "hipRTC " + release;
    if (!knows(release, architecture)) {
      throw Unavailable(
          fmt::format("{} is too old for {}; set ROCM_PATH to a newer ROCm", version, architecture));
    }
    // With no :xnack or :sramecc suffix, the code loads whichever way those are set.
    options = {fmt::format("--gpu-architecture={}", architecture), "-std=c++20", "-O3", "-w"};
#endif
  }

  Binary compile(const std::string& source, std::span<const EmbeddedFile> headers) const override {
    return compile_program(api_, options, source, headers);
  }

  /// The code object's metadata has a MessagePack map for each kernel, with sorted keys.
  KernelResources resources(const Binary& binary, std::string_view entry) const override {
    const std::string_view code = binary.code;
    const std::string length = entry.size() < 32 ? std::string{static_cast<char>(0xa0 + entry.size())}
                                                 : std::string{'\xd9', static_cast<char>(entry.size())};
    const std::size_t start = code.find(fmt::format(".name{}{}", length, entry));
    const auto field = [&](std::string_view key) {
      const std::size_t at = code.find(key, start);
      if (at == std::string_view::npos) throw std::runtime_error(fmt::format("{} has no {}", entry, key));
      return unpack_integer(code.substr(at + key.size()));
    };
    const int stack_bytes = field(".private_segment_fixed_size");
    // The count includes moves to CDNA's second register file, which touch no memory.
    return {field(".vgpr_count"), std::min(4 * field(".vgpr_spill_count"), stack_bytes), stack_bytes};
  }

 private:
  HiprtcApi api_;
};

}  // namespace

std::unique_ptr<Toolchain> find_hiprtc(std::string_view architecture, int driver_major) {
  return std::make_unique<Hiprtc>(architecture, driver_major);
}

}  // namespace tilesweep
