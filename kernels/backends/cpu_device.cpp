#include "tilesweep/kernels/backends/cpu_device.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <new>
#include <set>

#include "tilesweep/kernels/backends/cpu_threads.hpp"

namespace tilesweep {
namespace {

class CpuKernel final : public Kernel {
 public:
  explicit CpuKernel(HostKernel run) : run_(run) {}

  void launch(const LaunchShape& shape, const void* params, Stream /*stream*/) const override {
    run_on_threads(run_, params, std::int64_t{shape.cubes_x} * shape.cubes_y, shape.units);
  }

 private:
  HostKernel run_;
};

struct CpuRecording final : Recording {
  std::function<void(Stream)> launches;
};

/// Arm kernels give no model name, only a part number.
std::string processor_model(const std::string& architecture) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    std::string value = line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1);
    if (line.starts_with("model name")) return value;
    if (line.starts_with("CPU part")) return fmt::format("{} part {}", architecture, value);
  }
  return architecture;
}

/// The affinity mask.
std::vector<int> usable_cores() {
  // One cpu_set_t holds only 1024, and the call fails on a kernel that allows more.
  std::array<cpu_set_t, 8> mask{};
  sched_getaffinity(0, sizeof(mask), mask.data());
  std::vector<int> cores;
  for (int core = 0; core < 8 * CPU_SETSIZE; ++core) {
    if (CPU_ISSET_S(core, sizeof(mask), mask.data())) cores.push_back(core);
  }
  return cores;
}

/// The sum over the caches that our cores use. On AMD, sysconf reports those of the whole socket.
std::int64_t last_level_cache_bytes(const std::vector<int>& cores) {
  std::set<std::string> counted;
  std::int64_t total = 0;
  for (const int core : cores) {
    for (int index = 4; index >= 0; --index) {
      const std::string folder = fmt::format("/sys/devices/system/cpu/cpu{}/cache/index{}/", core, index);
      std::int64_t kib = 0;
      std::string sharers;
      if (!(std::ifstream(folder + "size") >> kib) || !(std::ifstream(folder + "shared_cpu_list") >> sharers))
        continue;
      if (counted.insert(sharers).second) total += kib << 10;
      break;
    }
  }
  return total > 0 ? total : std::max({sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE), 0L});
}

}  // namespace

DeviceInfo describe_cpu() {
  utsname system{};
  uname(&system);
  const std::vector<int> cores = usable_cores();
  const Hardware hardware{
      .model = processor_model(system.machine),
      .architecture = system.machine,
      .max_units = std::ssize(cores),
      .last_level_cache_bytes = last_level_cache_bytes(cores),
      .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
  };
#ifdef __clang__
  const char* compiler = __VERSION__;
#else
  const char* compiler = "GCC " __VERSION__;
#endif
  return {.name = "cpu", .hardware = hardware, .driver = "threads", .compiler = compiler};
}

Buffer CpuDevice::allocate(std::size_t bytes) {
  constexpr std::align_val_t alignment{256};
  // Linux may grant more than it has, and kill the process when the pages are touched.
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  void* memory = bytes <= installed ? operator new(bytes, alignment, std::nothrow) : nullptr;
  if (memory == nullptr) throw OutOfMemory(fmt::format("cannot allocate {} bytes on {}", bytes, info_.name));
  return {static_cast<std::byte*>(memory), [](std::byte* block) { operator delete(block, alignment); }};
}

void CpuDevice::upload(void* target, const void* source, std::size_t bytes) {
  std::copy_n(static_cast<const std::byte*>(source), bytes, static_cast<std::byte*>(target));
}

std::shared_ptr<const Kernel> CpuDevice::load(const KernelSpec& spec) {
  if (spec.host == nullptr) throw CompileError(fmt::format("kernel {} is for GPUs only", spec.entry));
  return std::make_shared<CpuKernel>(spec.host);
}

std::unique_ptr<Recording> CpuDevice::record(const std::function<void(Stream)>& launches) {
  auto recording = std::make_unique<CpuRecording>();
  recording->launches = launches;
  return recording;
}

std::vector<double> CpuDevice::time(std::span<const Replay> replays) {
  std::vector<double> times;
  for (const Replay& replay : replays) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<const CpuRecording*>(replay.recording)->launches(stream());
    const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
    if (replay.timed) times.push_back(elapsed.count());
  }
  return times;
}

}  // namespace tilesweep
