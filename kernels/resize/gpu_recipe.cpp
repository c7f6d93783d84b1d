// Turns a geometry into a launch: the tables of weights, and the kernel that reads them.
#include <fmt/format.h>

#include <bit>

#include "tilesweep/kernels/resize/geometry.hpp"

namespace tilesweep::resize {
namespace {

namespace kernel = device::resize;

std::vector<float> column_table(const Axis& columns, const Config& config, const Params& p) {
  const bool pooled = config.pool_lanes > 0;
  const bool loops = config.schedule == kernel::loop || pooled;
  const std::int64_t window = loops ? p.column_taps : config.window;
  const std::int64_t pixel_weights = loops ? p.column_taps : config.pixel_weights;
  const std::int64_t width =
      pooled ? config.pixel_weights
             : kernel::weight_vector_words(static_cast<int>(config.pixels * pixel_weights));
  std::vector<float> table(round_up(config.pixels * pixel_weights, width) * p.column_entries);
  for (std::int64_t entry = 0; entry < p.column_entries; ++entry) {
    const std::int64_t group = entry <= p.regular_first ? entry : entry - p.regular_first - 1 + p.regular_end;
    const std::int64_t begin = group * config.pixels;
    const std::int64_t shifted =
        std::max<std::int64_t>(std::min(columns.first().at(begin), p.source_width - window), 0);
    for (std::int64_t pixel = begin; pixel < std::min<std::int64_t>(begin + config.pixels, p.written_width);
         ++pixel) {
      const std::int64_t start = config.masked ? columns.first().at(pixel) : shifted;
      columns.for_each_weight(pixel, [&](std::int64_t source, float weight) {
        const std::int64_t index = (pixel - begin) * pixel_weights + source - start;
        table[(index / width * p.column_entries + entry) * width + index % width] = weight;
      });
    }
  }
  return table;
}

std::vector<std::uint32_t> row_table(const Axis& rows) {
  const std::int64_t taps = rows.window(1);
  const std::int64_t words = kernel::row_entry_words(static_cast<int>(taps));
  std::vector<std::uint32_t> table(rows.written_extent() * words);
  for (std::int64_t row = 0; row < rows.written_extent(); ++row) {
    const std::int64_t origin = row * words - rows.first().at(row);
    rows.for_each_weight(row, [&](std::int64_t source, float weight) {
      table[origin + source] = std::bit_cast<std::uint32_t>(weight);
    });
    table[row * words + taps] = static_cast<std::uint32_t>(rows.first().at(row + 1) - rows.first().at(row));
  }
  return table;
}

class GpuLauncher final : public Launcher {
 public:
  GpuLauncher(Device& device, const Job& job, const Geometry& geometry, const KernelSpec& spec)
      : kernel_(device.load(spec)), params_(geometry.params), shape_(geometry.shape) {
    const Config& config = geometry.config;
    if (!config.copies) columns_ = device.copy_of(column_table(job.columns, config, params_));
    if (!config.copies || walks(config)) {
      rows_ =
          device.copy_of(row_table(config.schedule == kernel::walk_backward ? job.forward_rows() : job.rows));
    }
    params_.column_table = reinterpret_cast<const float*>(columns_.get());
    params_.row_table = reinterpret_cast<const device::u32*>(rows_.get());
  }

  void launch(const Arguments& arguments, Stream stream) const override {
    Params params = params_;
    params.input = static_cast<const device::u8*>(arguments.inputs[0]);
    params.output = static_cast<device::u8*>(arguments.output);
    kernel_->launch(shape_, &params, stream);
  }

 private:
  std::shared_ptr<const Kernel> kernel_;
  Params params_;
  LaunchShape shape_;
  Buffer columns_;
  Buffer rows_;
};

class GpuRecipe final : public Recipe {
 public:
  GpuRecipe(const Job& job, const Geometry& geometry) : job_(job), geometry_(geometry) {}

  std::string identity() const override {
    const Params& p = geometry_.params;
    return fmt::format("{} {} {} {} {} {} {} {}", fmt::join(config_words(geometry_.config), ","),
                       geometry_.shape.units, p.rows, p.slice_blocks.value, p.span.value, p.depth, p.prefetch,
                       p.burst.phase_bytes);
  }

  std::vector<KernelSpec> kernels() const override {
    // Bounds of up to 256 units leave a unit all its registers, so those cubes share one kernel.
    const auto bound = static_cast<int>(std::bit_ceil(std::max(geometry_.shape.units, 256U)));
    return {{.source = "kernels/resize/device/kernel.cuh",
             .entry = "tilesweep_resize",
             .config = config_words(geometry_.config),
             .max_units = bound}};
  }

  LaunchShape shape() const override { return geometry_.shape; }

  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    return std::make_unique<GpuLauncher>(device, job_, geometry_, kernels().front());
  }

 private:
  Job job_;
  Geometry geometry_;
};

}  // namespace

OrRefusal<std::unique_ptr<Recipe>> gpu_recipe(const Job& job, const ResizeBlueprint& blueprint,
                                              const Hardware& hardware, Alignment alignment) {
  const OrRefusal<Geometry> geometry = lay_out(job, blueprint, hardware, alignment);
  if (const auto* refusal = std::get_if<Refusal>(&geometry)) return *refusal;
  return std::make_unique<GpuRecipe>(job, std::get<Geometry>(geometry));
}

}  // namespace tilesweep::resize
