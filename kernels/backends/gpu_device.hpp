#pragma once

#include <fmt/format.h>

#include <optional>
#include <unordered_map>

#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/gpu_memory.hpp"
#include "tilesweep/kernels/backends/gpu_timer.hpp"

namespace tilesweep {

/// A CUDA or HIP device, but for its BLAS and its sensors. It must never be destroyed; see GpuContext.
template <class Api>
class GpuDevice : public Device {
 public:
  GpuDevice(const Api& api, int ordinal, const std::filesystem::path& cache = default_cache_folder())
      : info_(api.describe_device(ordinal)),
        context_{api, api.open_context(ordinal)},
        stream_(create_stream(context_)),
        compiler_(hardware().architecture, api.toolchain(hardware().architecture), cache) {
    info_.compiler = compiler_.version();
  }

  const DeviceInfo& info() const override { return info_; }
  Stream stream() const override { return stream_; }

  void synchronize() override {
    const GpuAccess access(context_);
    context_.api.synchronize_stream(stream_);
  }

  Buffer allocate(std::size_t bytes) override { return memory_.allocate(bytes); }
  void upload(void* target, const void* source, std::size_t bytes) override { copy(target, source, bytes); }
  void download(void* target, const void* source, std::size_t bytes) override { copy(target, source, bytes); }

  void compile(const KernelSpec& spec) override {
    if (!is_ready(spec)) compiler_.compile(spec);
  }

  bool is_ready(const KernelSpec& spec) override { return find_loaded(key_of(spec)) != nullptr; }

  /// Modules stay loaded, because an application's graph may outlive the plan whose kernel it holds.
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    const std::string key = key_of(spec);
    if (auto kernel = find_loaded(key)) return kernel;
    const auto binary = compiler_.compile(spec);

    const GpuAccess access(context_);
    const std::lock_guard driver_lock(context_.mutex);
    if (auto kernel = find_loaded(key)) return kernel;
    typename Api::Module module{};
    typename Api::Function function{};
    context_.api.load_module(&module, binary->code.data());
    context_.api.find_function(&function, module, std::string(spec.entry).c_str());
    const auto kernel = std::make_shared<GpuKernel>(context_, context_.api.prepare(function, hardware()));
    if constexpr (!Api::module_copies_code) binaries_.push_back(binary);
    const std::lock_guard lock(loaded_mutex_);
    return loaded_[key] = kernel;
  }

  std::unique_ptr<Recording> record(const std::function<void(Stream)>& launches) override {
    return timer().record(launches);
  }
  std::vector<double> time(std::span<const Replay> replays) override { return timer().time(replays); }

 protected:
  /// Calls `load` on this GPU, and makes the launches of its product enter the GPU too.
  template <class Load>
  OrRefusal<std::shared_ptr<const Gemm>> load_gemm_here(const Load& load) {
    const GpuAccess access(context_);
    OrRefusal<std::shared_ptr<const Gemm>> result = load();
    auto* gemm = std::get_if<std::shared_ptr<const Gemm>>(&result);
    if (gemm != nullptr) *gemm = std::make_shared<GpuGemm>(context_, *gemm);
    return result;
  }

 private:
  struct GpuKernel final : Kernel {
    GpuKernel(const GpuContext<Api>& context, typename Api::Launchable launchable)
        : context(context), launchable(launchable) {}

    void launch(const LaunchShape& shape, const void* params, Stream stream) const override {
      const auto scope = context.enter();
      void* arguments[] = {const_cast<void*>(params)};
      context.api.launch(launchable, shape, arguments, static_cast<typename Api::Stream>(stream));
    }

    const GpuContext<Api>& context;
    typename Api::Launchable launchable;
  };

  struct GpuGemm final : Gemm {
    GpuGemm(const GpuContext<Api>& context, std::shared_ptr<const Gemm> gemm)
        : context(context), gemm(std::move(gemm)) {}

    void launch(const void* a, const void* b, float* c, Stream stream) const override {
      const auto scope = context.enter();
      gemm->launch(a, b, c, stream);
    }

    const GpuContext<Api>& context;
    std::shared_ptr<const Gemm> gemm;
  };

  static std::string key_of(const KernelSpec& spec) {
    return fmt::format("{} {} {} {} {}", spec.source, spec.entry, spec.max_units, spec.min_cubes,
                       fmt::join(spec.config, " "));
  }

  std::shared_ptr<const Kernel> find_loaded(const std::string& key) {
    const std::lock_guard lock(loaded_mutex_);
    const auto found = loaded_.find(key);
    return found == loaded_.end() ? nullptr : found->second;
  }

  void copy(void* target, const void* source, std::size_t bytes) {
    if (bytes != 0) {
      const GpuAccess access(context_);
      // The lock also keeps the copy out of a timed replay.
      const std::lock_guard lock(context_.mutex);
      context_.api.copy(target, source, bytes, stream_);
    }
    synchronize();
  }

  /// Made on first use, so that an application that times nothing needs no compiler for the gate.
  GpuTimer<Api>& timer() { return timer_ ? *timer_ : timer_.emplace(context_, stream_, load(gate_kernel())); }

  DeviceInfo info_;
  GpuContext<Api> context_;
  typename Api::Stream stream_;
  Compiler compiler_;
  GpuMemory<Api> memory_{context_};
  std::optional<GpuTimer<Api>> timer_;
  std::vector<std::shared_ptr<const Binary>> binaries_;
  std::mutex loaded_mutex_;
  std::unordered_map<std::string, std::shared_ptr<const Kernel>> loaded_;
};

/// Backend::list for CUDA and HIP.
template <class Api>
std::vector<DeviceInfo> list_gpus(const Api& api) {
  std::vector<DeviceInfo> devices;
  for (int ordinal = 0, count = api.device_count(); ordinal < count; ++ordinal) {
    DeviceInfo& info = devices.emplace_back(api.describe_device(ordinal));
    const std::string& architecture = info.hardware.architecture;
    info.compiler = Compiler(architecture, api.toolchain(architecture), {}).version();
  }
  return devices;
}

/// As nvidia-smi prints it, from 16 bytes.
inline std::string nvidia_uuid(const char* bytes) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    const bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text += fmt::format("{}{:02x}", dash ? "-" : "", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

}  // namespace tilesweep
