#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/kernels/resize/cpu_rows.hpp"
#include "tilesweep/kernels/resize/job.hpp"

namespace tilesweep::resize {
namespace {

/// Below this many channels, `auto` vectorises along the row.
constexpr std::int64_t fewest_lanes = 8;

void add_tables(const Job& job, CpuJob& cpu) {
  const Axis& columns = job.columns;
  const std::int64_t copies_of_pixel = job.channels / cpu.lanes;
  cpu.column_starts.resize(cpu.pixels);
  cpu.column_weights.resize(cpu.column_taps * cpu.pixels);
  for (std::int64_t pixel = 0; pixel < columns.written_extent(); ++pixel) {
    const std::int64_t start =
        std::clamp<std::int64_t>(columns.first().at(pixel), 0, columns.source_extent() - cpu.column_taps);
    const std::int64_t x = pixel * copies_of_pixel;
    for (std::int64_t i = 0; i < copies_of_pixel; ++i)
      cpu.column_starts[x + i] = static_cast<std::int32_t>(start * job.channels + i);
    columns.for_each_weight(pixel, [&](std::int64_t source, float weight) {
      std::fill_n(&cpu.column_weights[(source - start) * cpu.pixels + x], copies_of_pixel, weight);
    });
  }
  const Axis rows = job.forward_rows();
  cpu.row_weights.resize(rows.written_extent() * cpu.row_taps);
  for (std::int64_t row = 0; row < rows.written_extent(); ++row) {
    const std::int64_t first = rows.first().at(row);
    cpu.row_starts.push_back(static_cast<std::int32_t>(first));
    rows.for_each_weight(row, [&](std::int64_t source, float weight) {
      cpu.row_weights[row * cpu.row_taps + source - first] = weight;
    });
  }
}

class CpuLauncher final : public Launcher {
 public:
  CpuLauncher(std::shared_ptr<const Kernel> kernel, CpuJob job, LaunchShape shape)
      : kernel_(std::move(kernel)), job_(std::move(job)), shape_(shape) {}

  void launch(const Arguments& arguments, Stream stream) const override {
    const CpuParams params{&job_, arguments.inputs[0], arguments.output};
    kernel_->launch(shape_, &params, stream);
  }

 private:
  std::shared_ptr<const Kernel> kernel_;
  CpuJob job_;
  LaunchShape shape_;
};

class CpuRecipe final : public Recipe {
 public:
  CpuRecipe(const Job& job, CpuJob cpu, LaunchShape shape) : job_(job), cpu_(std::move(cpu)), shape_(shape) {}

  std::string identity() const override {
    return fmt::format("{} {} {} {} {} {}", cpu_.threads, cpu_.threads > 1 ? cpu_.rows : 0, cpu_.lanes,
                       cpu_.tile_pixels, cpu_.tile_lanes, cpu_.tile_images);
  }
  std::vector<KernelSpec> kernels() const override {
    return {{.entry = "tilesweep_resize_cpu", .host = resize_share}};
  }

  LaunchShape shape() const override { return shape_; }

  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    CpuJob cpu = cpu_;
    add_tables(job_, cpu);
    return std::make_unique<CpuLauncher>(device.load(kernels().front()), std::move(cpu), shape_);
  }

 private:
  Job job_;
  CpuJob cpu_;
  LaunchShape shape_;
};

}  // namespace

OrRefusal<std::unique_ptr<Recipe>> cpu_recipe(const Job& job, const ResizeBlueprint& blueprint,
                                              const Hardware& hardware) {
  if (blueprint.residence == Residence::smem)
    return Refusal{"residence=smem needs shared memory; a CPU has 0 bytes"};
  if (blueprint.schedule > Schedule::walk || blueprint.window != Window::own)
    return Refusal{"a CPU has only schedule=walk and window=own"};
  if (blueprint.cols > max_cpu_runs)
    return over_limit(blueprint.cols, "runs of a row on the stack", max_cpu_runs);
  const OrRefusal<LaunchShape> shape = fit_launch(hardware, blueprint.planes, blueprint.planes, 0);
  if (const auto* refusal = std::get_if<Refusal>(&shape)) return *refusal;

  const std::int64_t block = blueprint.channel_block.count;
  const bool nchw = job.problem.layout == Layout::nchw;
  const std::int64_t tile = blueprint.cols * cpu_run;
  const std::int64_t lanes = block == 0 && job.channels < fewest_lanes ? 1 : job.channels;
  const std::int64_t tile_lanes = std::min({block == 0 ? lanes : block, lanes, tile});
  const std::int64_t pixels = job.written_row() / lanes;
  const std::int64_t column_taps = std::min(job.columns.window(1), job.columns.source_extent());
  CpuJob cpu{.dtype = job.problem.dtype,
             .backward = job.backward(),
             .copies = job.copies(),
             .long_sums = column_taps > max_f32_column_taps || job.rows.window(1) > max_f32_row_taps,
             .images = job.problem.images(),
             .source_rows = job.rows.source_extent(),
             .written_rows = job.rows.written_extent(),
             .source_row = job.source_row(),
             .written_row = job.written_row(),
             .pixels = pixels,
             .lanes = lanes,
             .channels = job.channels,
             .tile_pixels = std::min(tile / tile_lanes, pixels),
             .tile_lanes = tile_lanes,
             .tile_images = nchw ? std::clamp<std::int64_t>(block, 1, job.problem.images()) : 1,
             .rows = std::min(blueprint.rows, job.rows.written_extent()),
             .threads = blueprint.planes,
             .column_taps = column_taps,
             .row_taps = job.rows.taps()};
  return std::make_unique<CpuRecipe>(job, std::move(cpu), std::get<LaunchShape>(shape));
}

}  // namespace tilesweep::resize
