#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"

namespace tilesweep::conv {
namespace {

/// Every run holds as many images and input rows as every other, so that one product serves them all: a last
/// run that would be short holds some of the one before it again.
struct Runs {
  Conv problem;
  std::int64_t images, input_rows, output_rows;
  GemmShape gemm;
  /// A run is this many calls of the product; from one to the next, in elements:
  std::int64_t calls, input_step, weight_step, column_step;
  Col2imParams params;
  KernelSpec kernel;
  LaunchShape shape;
  std::size_t workspace_bytes;
};

class RunLauncher final : public Launcher {
 public:
  RunLauncher(Runs runs, std::shared_ptr<const Gemm> gemm, std::shared_ptr<const Kernel> col2im)
      : runs_(std::move(runs)), gemm_(std::move(gemm)), col2im_(std::move(col2im)) {}

  void launch(const Arguments& arguments, Stream stream) const override {
    const Conv& p = runs_.problem;
    Col2imParams params = runs_.params;
    params.operands = operands_of(arguments, p.bias);
    const Axis& h = params.shape.h;
    for (std::int64_t image = 0; image < p.n; image += runs_.images) {
      for (std::int64_t row = 0; row < h.out; row += runs_.output_rows) {
        const std::int64_t topmost = ceil_div(row + h.padding - (h.kernel - 1) * h.dilation, h.stride.value);
        params.first_image = static_cast<int>(image);
        params.first_row = static_cast<int>(row);
        params.held_image = static_cast<int>(std::min(image, p.n - runs_.images));
        params.held_row = static_cast<int>(std::clamp<std::int64_t>(topmost, 0, h.in - runs_.input_rows));
        params.places = places_of(std::min(runs_.images, p.n - image), p.out_c,
                                  std::min(runs_.output_rows, h.out - row), params.shape.w.out);
        multiply(params, stream);
        col2im_->launch(runs_.shape, &params, stream);
      }
    }
  }

 private:
  void multiply(const Col2imParams& params, Stream stream) const {
    const int size = element_bytes(runs_.problem.dtype);
    const std::int64_t first = params.shape.input.at(params.held_image, 0, params.held_row, 0);
    for (std::int64_t call = 0; call < runs_.calls; ++call) {
      const void* input = params.operands.input + (first + call * runs_.input_step) * size;
      const void* weight = params.operands.weight + call * runs_.weight_step * size;
      float* columns = reinterpret_cast<float*>(params.operands.workspace) + call * runs_.column_step;
      const bool weight_first = params.shape.channels_last != 0;
      gemm_->launch(weight_first ? weight : input, weight_first ? input : weight, columns, stream);
    }
  }

  Runs runs_;
  std::shared_ptr<const Gemm> gemm_;
  std::shared_ptr<const Kernel> col2im_;
};

class RunRecipe final : public Recipe {
 public:
  explicit RunRecipe(Runs runs) : runs_(std::move(runs)) {}

  std::string identity() const override {
    return fmt::format("gemm_col2im {} {} {} {}", runs_.images, runs_.output_rows, runs_.shape.units,
                       runs_.gemm.alignment);
  }
  std::vector<KernelSpec> kernels() const override { return {runs_.kernel}; }
  std::size_t workspace_bytes() const override { return runs_.workspace_bytes; }

  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    auto gemm = device.load_gemm(runs_.gemm);
    if (const auto* refusal = std::get_if<Refusal>(&gemm)) return *refusal;
    return std::make_unique<RunLauncher>(runs_, std::get<0>(std::move(gemm)), device.load(runs_.kernel));
  }

 private:
  Runs runs_;
};

/// In NHWC the pixels of all images are the columns of one product for each group.
void lay_out_by_pixel(Runs& runs) {
  const Conv& p = runs.problem;
  const std::int64_t taps = p.group_out_c() * p.taps();
  const std::int64_t area = runs.input_rows * p.in.w;
  const std::int64_t group = runs.images * area * taps;
  runs.gemm = {.dtype = p.dtype,
               .m = taps,
               .n = runs.images * area,
               .k = p.group_c(),
               .lda = taps,
               .ldb = p.c,
               .ldc = taps,
               .batches = p.groups,
               .stride_a = p.group_c() * taps,
               .stride_b = p.group_c(),
               .stride_c = group};
  runs.calls = 1;
  runs.params.pixel = {area * taps, group, p.in.w * taps, taps};
  runs.params.tap = runs.params.shape.weight;
}

/// In NCHW there is a product for each image and group. The more numerous of the two make the batch.
void lay_out_by_tap(Runs& runs) {
  const Conv& p = runs.problem;
  const Shape& s = runs.params.shape;
  const std::int64_t taps = p.group_out_c() * p.taps();
  const std::int64_t area = runs.input_rows * p.in.w;
  struct Loop {
    std::int64_t count, input, weight, columns;
  };
  Loop batch{runs.images, s.input.n, 0, p.groups * taps * area};
  Loop calls{p.groups, p.group_c() * s.input.c, p.group_c() * taps, taps * area};
  runs.params.pixel = {batch.columns, calls.columns, p.in.w, 1};
  runs.params.tap = {0, s.weight.c * area, s.weight.y * area, area};
  if (calls.count > batch.count) std::swap(calls, batch);
  runs.gemm = {.dtype = p.dtype,
               .transpose_b = true,
               .m = area,
               .n = taps,
               .k = p.group_c(),
               .lda = s.input.c,
               .ldb = taps,
               .ldc = area,
               .batches = batch.count,
               .stride_a = batch.input,
               .stride_b = batch.weight,
               .stride_c = batch.columns};
  runs.calls = calls.count;
  runs.input_step = calls.input;
  runs.weight_step = calls.weight;
  runs.column_step = calls.columns;
}

}  // namespace

Resolved resolve_gemm_col2im(const Request& request) {
  const Conv& p = request.problem;
  const Shape shape = shape_of(p);
  // The product's extents must fit in 31 bits.
  const auto limit = static_cast<std::int64_t>(std::min<std::size_t>(
      request.conditions.max_workspace_bytes, std::numeric_limits<std::uint32_t>::max()));
  const std::int64_t row_bytes = p.in.w * p.out_c * p.taps() * 4;
  const std::int64_t rows_that_fit = limit / row_bytes;
  const std::int64_t reach = (p.kernel.h - 1) * p.dilation.h;

  Runs runs{
      p, std::min(p.n, value_or(request.blueprint.batch, std::max<std::int64_t>(rows_that_fit / p.in.h, 1))),
      p.in.h, shape.h.out};
  if (runs.images == 1 && rows_that_fit < p.in.h) {
    runs.input_rows = std::min(std::max(rows_that_fit, reach / p.stride.h + 1), p.in.h);
    runs.output_rows = std::clamp<std::int64_t>(runs.input_rows * p.stride.h - reach, 1, shape.h.out);
  }
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(runs.images * runs.input_rows, row_bytes, &bytes))
    bytes = std::numeric_limits<std::int64_t>::max();
  if (bytes > limit) return refuse_workspace(bytes, limit);
  runs.workspace_bytes = bytes;

  runs.params.shape = shape;
  shape.channels_last ? lay_out_by_pixel(runs) : lay_out_by_tap(runs);
  const std::int64_t image_step = runs.images < p.n ? shape.input.n : 0;
  const std::int64_t row_step = runs.input_rows < p.in.h ? shape.input.y : 0;
  const bool repeated = runs.calls > 1;
  runs.gemm.alignment = element_bytes(p.dtype) *
                        vector_width(request, {image_step, row_step,
                                               repeated ? std::gcd(runs.input_step, runs.weight_step) : 0});
  runs.gemm.alignment_c = 4 * static_cast<int>(std::gcd(4, repeated ? runs.column_step : 0));

  const Places places = places_of(runs.images, p.out_c, runs.output_rows, shape.w.out);
  const std::int64_t units = cube_units(request);
  const auto launch = fit_launch(request.hardware, ceil_div(places.count, units), units, 0);
  if (const auto* refusal = std::get_if<Refusal>(&launch)) return *refusal;
  runs.shape = std::get<LaunchShape>(launch);
  runs.kernel = {"kernels/conv_transpose2d/col2im.cuh", "conv_col2im",
                 config_words(PointConfig{shape.dtype, shape.channels_last, is_wide(places)}), 1024};
  return std::make_unique<RunRecipe>(std::move(runs));
}

}  // namespace tilesweep::conv
