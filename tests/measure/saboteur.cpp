#include "measure/saboteur.hpp"

#include <limits>

#include "measure/sabotage.cuh"
#include "support/cases.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/kernels/harness/probes.hpp"
#include "tilesweep/kernels/map.hpp"

namespace tilesweep {
std::span<const EmbeddedFile> sabotage_sources();
}

namespace tilesweep::testing {
namespace {

namespace kernel = device::sabotage;

constexpr std::size_t workspace_size = 1000;
constexpr std::string_view pretend_architecture = "pretend";

class SabotagedLauncher final : public Launcher {
 public:
  SabotagedLauncher(Device& device, std::unique_ptr<Launcher> real, const Problem& problem,
                    const Sabotage& sabotage)
      : real_(std::move(real)),
        tensors_(problem.tensors()),
        sabotage_(sabotage),
        delay_(waiting_probe(device, std::chrono::microseconds(sabotage.delay_us))),
        poke_(device, "tests/measure/sabotage.cuh", "sabotage_poke") {}

  void launch(const Arguments& arguments, Stream stream) const override {
    const Dtype dtype = tensors_.output.dtype;
    const int size = element_bytes(dtype);
    const auto poke = [&](void* target, const void* source, float factor = 0, float addend = 0) {
      poke_.launch({1, static_cast<int>(dtype), target, source, factor, addend}, stream);
    };
    auto* input = static_cast<std::byte*>(const_cast<void*>(arguments.inputs[0]));
    auto* first = static_cast<std::byte*>(arguments.output);
    auto* last = first + tensors_.output.bytes() - size;
    auto* workspace = static_cast<std::byte*>(arguments.workspace);

    if (sabotage_.fault == Fault::unwritten) poke(workspace, last);
    real_->launch(arguments, stream);
    if (sabotage_.delay_us > 0) delay_.launch(stream);
    switch (sabotage_.fault) {
      case Fault::wrong_value:
        return poke(last, last, 1, static_cast<float>(sabotage_.error) * 1e-6F);
      case Fault::unwritten:
      case Fault::stale_workspace:
        return poke(last, workspace);
      case Fault::nan:
        return poke(first, first, 1, std::numeric_limits<float>::quiet_NaN());
      case Fault::before_output:
        return poke(first - size, first);
      case Fault::after_output:
        return poke(last + size, last);
      case Fault::input_guard_copied:
        return poke(last + size, input + tensors_.inputs[0].bytes());
      case Fault::input_written:
        return poke(input, input, 1, 1);
      case Fault::after_workspace:
        return poke(workspace + workspace_size, last);
      default:
        return poke(workspace, last);
    }
  }

 private:
  std::unique_ptr<Launcher> real_;
  Tensors tensors_;
  Sabotage sabotage_;
  Probe delay_;
  MapKernel<kernel::poke, kernel::Poke> poke_;
};

struct SabotagedRecipe final : Recipe {
  SabotagedRecipe(std::unique_ptr<Recipe> real, const Problem& problem, const Blueprint& blueprint,
                  int& loads)
      : real(std::move(real)), problem(problem), sabotage(blueprint.as<Sabotage>()), loads(loads) {}

  std::string identity() const override {
    return blueprint({sabotage.fault, sabotage.delay_us, sabotage.error}).text();
  }
  std::vector<KernelSpec> kernels() const override { return real->kernels(); }
  std::size_t workspace_bytes() const override {
    return sabotage.fault == Fault::huge_workspace ? std::size_t{1} << 50 : workspace_size;
  }
  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    ++loads;
    if (sabotage.fault == Fault::unloadable) return Refusal{"no such library"};
    if (sabotage.fault == Fault::uncompilable) throw CompileError("expected a ';'");
    return std::make_unique<SabotagedLauncher>(device, std::get<0>(real->load(device)), problem, sabotage);
  }

  std::unique_ptr<Recipe> real;
  Problem problem;
  Sabotage sabotage;
  int& loads;
};

}  // namespace

OrRefusal<std::unique_ptr<Recipe>> Saboteur::resolve(const Problem& problem, const Blueprint& blueprint,
                                                     const Hardware& hardware,
                                                     const Conditions& conditions) const {
  [[maybe_unused]] static const bool added = (add_device_sources(sabotage_sources()), true);
  if (blueprint.as<Sabotage>().fault == Fault::unresolvable) return Refusal{"does not fit"};
  // One thread, so that a busy machine cannot stall the launch.
  const Hardware target = hardware.architecture == pretend_architecture ? describe_cpu().hardware : hardware;
  const Blueprint real = target.is_cpu() ? Blueprint(real_.blueprint_schema(), split_words("planes=1"))
                                         : resolve_intent(Intent::throughput, problem, hardware);
  return std::make_unique<SabotagedRecipe>(std::get<0>(real_.resolve(problem, real, target, conditions)),
                                           problem, blueprint, loads[blueprint]);
}

DeviceInfo small_cpu() {
  DeviceInfo info = describe_cpu();
  info.hardware.last_level_cache_bytes = 64 << 10;
  info.hardware.max_units = 1;
  return info;
}

PretendGpu::PretendGpu()
    : CpuDevice([] {
        DeviceInfo info = small_cpu();
        info.hardware.platform = Platform::nvidia;
        info.hardware.architecture = pretend_architecture;
        info.hardware.max_units = 1024;
        return info;
      }()) {}

std::shared_ptr<const Kernel> PretendGpu::load(const KernelSpec& spec) {
  struct OneThread final : Kernel {
    void launch(const LaunchShape& shape, const void* params, Stream stream) const override {
      real->launch({shape.cubes_x, shape.cubes_y}, params, stream);
    }
    std::shared_ptr<const Kernel> real;
  };
  const auto kernel = std::make_shared<OneThread>();
  kernel->real = CpuDevice::load(spec);
  return kernel;
}

void OnDevice::SetUp() {
  if (GetParam() == "cpu") device = std::make_shared<CpuDevice>(small_cpu());
  if (GetParam() == "pretend") device = std::make_shared<PretendGpu>();
  if (GetParam() == "gpu") device = first_gpu();
  if (!device) GTEST_SKIP() << "no GPU";
}

}  // namespace tilesweep::testing
