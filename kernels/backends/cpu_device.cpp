#include "tilesweep/kernels/backends/cpu_device.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <new>
#include <set>

namespace tilesweep {
namespace {

class CpuKernel final : public Kernel {
 public:
  explicit CpuKernel(HostKernel run) : run_(run) {}

  void launch(const LaunchShape& shape, const void* params, Stream /*stream*/) const override {
    const std::int64_t cubes = std::int64_t{shape.cubes_x} * shape.cubes_y;
    if (shape.units == 1 || cubes == 1) {
      for (std::int64_t cube = 0; cube < cubes; ++cube) run_(params, cube);
      return;
    }
#pragma omp parallel for schedule(static) num_threads(shape.units)
    for (std::int64_t cube = 0; cube < cubes; ++cube) run_(params, cube);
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

/// The sum over the caches that our cores use. On AMD, sysconf reports those of the whole socket.
std::int64_t last_level_cache_bytes() {
  cpu_set_t ours;
  const bool is_narrowed =
      sched_getaffinity(0, sizeof(ours), &ours) != 0 || CPU_COUNT(&ours) < omp_get_num_procs();
  std::set<std::string> counted;
  std::int64_t total = 0;
  for (long core = 0, cores = sysconf(_SC_NPROCESSORS_CONF); core < cores; ++core) {
    if (!is_narrowed && !CPU_ISSET(core, &ours)) continue;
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
  const Hardware hardware{
      .model = processor_model(system.machine),
      .architecture = system.machine,
      // The affinity mask as it was before OMP_PROC_BIND narrowed this thread's.
      .max_units = omp_get_num_procs(),
      .last_level_cache_bytes = last_level_cache_bytes(),
      .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
  };
#ifdef __clang__
  const char* compiler = __VERSION__;
#else
  const char* compiler = "GCC " __VERSION__;
#endif
  return {
      .name = "cpu", .hardware = hardware, .driver = fmt::format("OpenMP {}", _OPENMP), .compiler = compiler};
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
