// Usage: resize_launches_benchmark PROBLEM FOLDER
// Writes out what another tuner needs to launch each distinct blueprint of a resize problem on the first GPU:
// the device source under FOLDER/tilesweep, each launch's parameters and tables as FOLDER/N.bin, and a line
// of JSON for each. scripts/versus_kernel_tuner.py reads them.
#include <fmt/format.h>

#include <cstring>
#include <set>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/kernels/backends/backends.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/kernels/resize/geometry.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

/// Stands in for a GPU, and keeps one launch: its parameters, then its tables, whose pointers become offsets.
class Recorder : public CpuDevice {
 public:
  explicit Recorder(const DeviceInfo& gpu) : CpuDevice(gpu) {}

  Buffer allocate(std::size_t bytes) override {
    const std::size_t offset = round_up(std::ssize(image), 256);
    image.resize(offset + bytes);
    return {reinterpret_cast<std::byte*>(offset), [](std::byte*) {}};
  }
  void upload(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(&image.at(reinterpret_cast<std::size_t>(target)), source, bytes);
  }
  std::shared_ptr<const Kernel> load(const KernelSpec&) override { return std::make_shared<Copier>(*this); }

  std::string image = std::string(sizeof(resize::Params), '\0');
  LaunchShape shape;

 private:
  struct Copier : Kernel {
    explicit Copier(Recorder& recorder) : recorder(recorder) {}
    void launch(const LaunchShape& shape, const void* params, Stream) const override {
      recorder.shape = shape;
      recorder.upload(nullptr, params, sizeof(resize::Params));
    }
    Recorder& recorder;
  };
};

DeviceInfo first_gpu() {
  for (const BackendReport& backend : survey_backends()) {
    if (!backend.devices.empty() && !backend.devices.front().hardware.is_cpu())
      return backend.devices.front();
  }
  throw std::runtime_error("there is no GPU");
}

void write_launches(const Problem& problem, const std::filesystem::path& folder) {
  const DeviceInfo gpu = first_gpu();
  const Operation& operation = operation_of(problem);
  std::set<std::string> seen;
  for (const Blueprint& blueprint : operation.space(problem, gpu.hardware)) {
    const auto resolved = operation.resolve(problem, blueprint, gpu.hardware, {});
    const auto* recipe = std::get_if<std::unique_ptr<Recipe>>(&resolved);
    if (recipe == nullptr || !seen.insert((*recipe)->identity()).second) continue;
    Recorder recorder(gpu);
    const void* const input = nullptr;
    std::get<std::unique_ptr<Launcher>>((*recipe)->load(recorder))->launch({&input, nullptr}, nullptr);
    write_file_atomically(folder / fmt::format("{}.bin", seen.size()), recorder.image, Durability::unsynced);

    const KernelSpec spec = (*recipe)->kernels().front();
    for (const auto& [name, text] : find_device_source(spec.source).files) {
      const std::filesystem::path path = folder / "tilesweep" / name;
      if (std::filesystem::exists(path)) continue;
      std::filesystem::create_directories(path.parent_path());
      write_file_atomically(path, text, Durability::unsynced);
    }
    const LaunchShape& shape = recorder.shape;
    fmt::print(
        R"({{"blueprint": "{}", "file": "{}.bin", "config": "{}", "max_units": {}, "cubes": [{}, {}], )"
        R"("units": {}, "shared_bytes": {}}})"
        "\n",
        blueprint.text(), seen.size(), fmt::join(spec.config, ","), spec.max_units, shape.cubes_x,
        shape.cubes_y, shape.units, shape.shared_bytes);
  }
}

}  // namespace
}  // namespace tilesweep

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("expected PROBLEM FOLDER");
    tilesweep::write_launches(tilesweep::parse_problem(argv[1]), argv[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 2;
  }
}
