// The direct algorithm on a CPU. A strip is some cells of one phase in one output row. Their inputs are
// gathered as f32 once for a block of output channels, so that the inner loop is the same vector loop in
// every case.
#include <algorithm>
#include <array>

#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"

namespace tilesweep::conv {
namespace {

using device::i64;

constexpr int strip_cells = 32;
constexpr int input_block = 32;
constexpr int output_block = 64;
using Strip = std::array<float, strip_cells>;

struct CpuParams {
  Operands operands;
  Shape shape;
  /// Output rows of all images, and how many a cube takes.
  i64 rows, cube_rows;
};

/// A strip's first output and its size. Its outputs are a stride apart.
struct Job {
  Place place;
  int group, own, channels;
  int cell, cells;
};

template <int dtype>
void add_tap(const CpuParams& p, const Job& job, int y, int x, int tap_y, int tap_x, Strip* sums) {
  const Shape& s = p.shape;
  const int begin = std::max(0, -x);
  const int end = std::min(job.cells, s.w.in - x);
  std::array<Strip, input_block> inputs;
  for (int done = 0; begin < end && done < s.group_c; done += input_block) {
    const int depth = std::min(input_block, s.group_c - done);
    const int first = job.group * s.group_c + done;
    for (int c = 0; c < depth; ++c) {
      const i64 row = s.input.at(job.place.image, first + c, y, x);
      inputs[c].fill(0);
#pragma omp simd
      for (int i = begin; i < end; ++i)
        inputs[c][i] = device::load_element(dtype, p.operands.input, row + i * s.input.x);
    }
    for (int b = 0; b < job.channels; ++b) {
      const i64 weights = s.weight.at(first, job.own + b, tap_y, tap_x);
      Strip part{};
      for (int c = 0; c < depth; ++c) {
        const float weight = device::load_element(dtype, p.operands.weight, weights + c * s.weight.n);
#pragma GCC unroll 32
        for (int i = 0; i < strip_cells; ++i) part[i] += weight * inputs[c][i];
      }
#pragma omp simd
      for (int i = begin; i < end; ++i) sums[b][i] += part[i];
    }
  }
}

template <int dtype>
void compute_strip(const CpuParams& p, const Job& job, Taps rows, Taps columns) {
  const Shape& s = p.shape;
  const Place& place = job.place;
  std::array<Strip, output_block> sums;
  for (int b = 0; b < job.channels; ++b) sums[b].fill(bias_of(dtype, p.operands, place.channel + b));
  for (int i = 0; i < rows.count; ++i) {
    for (int j = 0; j < columns.count; ++j) {
      add_tap<dtype>(p, job, rows.input - i * s.h.input_step.value,
                     job.cell + columns.input - j * s.w.input_step.value, rows.tap + i * s.h.tap_step.value,
                     columns.tap + j * s.w.tap_step.value, sums.data());
    }
  }
  const i64 step = s.w.stride.value * s.output.x;
  for (int b = 0; b < job.channels; ++b) {
    const i64 first = s.output.at(place.image, place.channel + b, place.row, place.column);
#pragma omp simd
    for (int i = 0; i < job.cells; ++i)
      device::store_element(dtype, p.operands.output, first + i * step, sums[b][i]);
  }
}

template <int dtype>
void compute_row(const CpuParams& p, int image, int row) {
  const Shape& s = p.shape;
  const int stride = s.w.stride.value;
  const Taps rows = s.h.taps_of_output(row);
  for (int cell = 0; i64{cell} * stride < s.w.out; cell += strip_cells) {
    for (int phase = 0; phase < std::min(stride, s.w.out - cell * stride); ++phase) {
      const Taps columns = s.w.taps_of_phase(phase);
      const int column = cell * stride + phase;
      const int cells = std::min(strip_cells, s.w.stride.quotient(s.w.out - 1 - column) + 1);
      for (int channel = 0; channel < s.out_c;) {
        int group = channel;
        const int own = s.group_out_c.peel(group);
        const int channels = std::min(output_block, s.group_out_c.value - own);
        compute_strip<dtype>(p, {{image, channel, row, column}, group, own, channels, cell, cells}, rows,
                             columns);
        channel += channels;
      }
    }
  }
}

template <int dtype>
void compute_rows(const CpuParams& p, std::int64_t cube) {
  for (i64 row = cube * p.cube_rows; row < std::min<i64>(p.rows, (cube + 1) * p.cube_rows); ++row) {
    compute_row<dtype>(p, static_cast<int>(row / p.shape.h.out), static_cast<int>(row % p.shape.h.out));
  }
}

#if defined(__x86_64__) && !defined(__clang__)
__attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#endif
void compute_cube(const void* erased, std::int64_t cube) {
  const CpuParams p = *static_cast<const CpuParams*>(erased);
  if (p.shape.dtype == device::f32) compute_rows<device::f32>(p, cube);
  if (p.shape.dtype == device::f16) compute_rows<device::f16>(p, cube);
  if (p.shape.dtype == device::bf16) compute_rows<device::bf16>(p, cube);
}

}  // namespace

Resolved resolve_on_cpu(const Request& request) {
  const Shape shape = shape_of(request.problem);
  const CpuParams params{{}, shape, request.problem.n * shape.h.out, request.blueprint.rows};
  const std::int64_t threads = value_or(request.blueprint.planes, request.hardware.max_units);
  return make_sequence(request,
                       {{{.entry = "conv_cpu", .host = compute_cube},
                         fit_launch(request.hardware, ceil_div(params.rows, params.cube_rows), threads, 0),
                         params}},
                       params.cube_rows);
}

}  // namespace tilesweep::conv
