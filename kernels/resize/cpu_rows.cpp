#include "tilesweep/kernels/resize/cpu_rows.hpp"

#include <algorithm>
#include <type_traits>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/cpu_vectors.hpp"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::resize {
namespace {

using std::int64_t;
constexpr int max_tile = cpu_run * max_cpu_runs;
constexpr int max_taps = 6;

/// Some rows of one tile of one image.
struct Strip {
  int64_t image, pixel, pixels, lane, lanes, row_begin, row_end;
};

/// `Sum` is float or double; or it is `Element`, and bits are copied.
template <int dtype, class Element, class Sum>
class Walker {
 public:
  Walker(const CpuParams& params, const Strip& strip)
      : job_(*params.job),
        strip_(strip),
        count_(strip.pixels * strip.lanes),
        source_(static_cast<const Element*>(params.input) + strip.image * job_.source_rows * job_.source_row +
                strip.lane),
        written_(static_cast<Element*>(params.output) + strip.image * job_.written_rows * job_.written_row +
                 strip.pixel * job_.lanes + strip.lane) {}

  void forward() {
    int64_t filtered = -max_taps;
    for (int64_t row = strip_.row_begin; row < strip_.row_end; ++row) {
      const int64_t first = job_.row_starts[row];
      for (int64_t y = std::max(first, filtered); y < first + job_.row_taps; ++y) {
        filter(std::clamp<int64_t>(y, 0, job_.source_rows - 1), slot(y));
      }
      filtered = first + job_.row_taps;
      if (job_.row_taps == 1) {
        const Sum* const only = slot(first);
        store(row, [&](int64_t i) { return only[i]; });
      } else if constexpr (std::is_same_v<Sum, float>) {
        job_.row_taps == 2 ? combine<2>(row) : job_.row_taps == 4 ? combine<4>(row) : combine<6>(row);
      }
    }
  }

  void backward() {
    const auto& starts = job_.row_starts;
    int64_t y =
        std::upper_bound(starts.begin(), starts.end(), strip_.row_begin - job_.row_taps) - starts.begin();
    for (int64_t tap = 0; tap < job_.row_taps; ++tap) std::fill_n(slot(tap), count_, 0);
    for (int64_t row = strip_.row_begin; row < strip_.row_end; ++row) {
      for (; y < job_.source_rows && starts[y] <= row; ++y) {
        Sum* const values = ring_[max_taps];
        filter(y, values);
        for (int64_t target = row; target < starts[y] + job_.row_taps; ++target) {
          const float weight = job_.row_weights[y * job_.row_taps + target - starts[y]];
          Sum* const sums = slot(target);
#pragma omp simd
          for (int64_t i = 0; i < count_; ++i) sums[i] += weight * values[i];
        }
      }
      Sum* const sums = slot(row);
      store(row, [&](int64_t i) { return sums[i]; });
      std::fill_n(sums, count_, 0);
    }
  }

 private:
  static constexpr bool copies = std::is_same_v<Sum, Element>;

  Sum* slot(int64_t row) { return ring_[(row + max_taps * job_.row_taps) % job_.row_taps]; }

  /// A zero weight pads a window, and must not let a NaN through.
  static Sum term(float weight, Element bits) {
    if constexpr (copies) return bits;
    return weight * device::decode(dtype, bits & (weight != 0 ? ~0U : 0U));
  }

  /// Adds `taps` taps, from `tap` on, to the values of one source row.
  template <int taps, bool first>
  void add_taps(const Element* row, int64_t tap, Sum* values) const {
    const std::int32_t* const starts = job_.column_starts.data() + strip_.pixel;
    const float* const weights = job_.column_weights.data() + tap * job_.pixels + strip_.pixel;
    const int64_t pitch = job_.pixels;
    const int64_t step = job_.channels;
    const int64_t lanes = strip_.lanes;
    const auto sum = [=](int64_t x, int64_t lane, Sum before) {
      for (int i = 0; i < taps; ++i)
        before += term(weights[i * pitch + x], row[starts[x] + (tap + i) * step + lane]);
      return before;
    };
    if (lanes == 1) {
#pragma omp simd
      for (int64_t x = 0; x < count_; ++x) values[x] = sum(x, 0, first ? 0 : values[x]);
      return;
    }
    for (int64_t x = 0; x < strip_.pixels; ++x, values += lanes) {
#pragma omp simd
      for (int64_t lane = 0; lane < lanes; ++lane) values[lane] = sum(x, lane, first ? 0 : values[lane]);
    }
  }

  void filter(int64_t y, Sum* values) const {
    const Element* const row = source_ + y * job_.source_row;
    job_.column_taps % 2 == 1 ? add_taps<1, true>(row, 0, values) : add_taps<2, true>(row, 0, values);
    if constexpr (!copies) {
      for (int64_t tap = 2 - job_.column_taps % 2; tap < job_.column_taps; tap += 2)
        add_taps<2, false>(row, tap, values);
    }
  }

  template <int taps>
  void combine(int64_t row) {
    const float* rows[taps];
    float weights[taps];
    for (int tap = 0; tap < taps; ++tap) {
      rows[tap] = slot(job_.row_starts[row] + tap);
      weights[tap] = job_.row_weights[row * taps + tap];
    }
    store(row, [&](int64_t i) {
      float sum = 0;
      for (int tap = 0; tap < taps; ++tap) sum += weights[tap] * rows[tap][i];
      return sum;
    });
  }

  template <class Value>
  void store(int64_t row, const Value& value) {
    const int64_t length = strip_.lanes == job_.lanes ? count_ : strip_.lanes;
    Element* target = written_ + row * job_.written_row;
    for (int64_t begin = 0; begin < count_; begin += length, target += job_.lanes) {
#pragma omp simd
      for (int64_t i = 0; i < length; ++i) {
        if constexpr (copies) {
          target[i] = value(begin + i);
        } else {
          target[i] = device::encode(dtype, static_cast<float>(value(begin + i)));
        }
      }
    }
  }

  const CpuJob& job_;
  Strip strip_;
  int64_t count_;
  const Element* source_;
  Element* written_;
  /// One slot for each tap, and one for the backward's filtered row. The padding keeps them in different
  /// cache sets.
  alignas(64) Sum ring_[max_taps + 1][max_tile + 32];
};

template <int dtype, class Element>
void run_strip(const CpuParams& params, const Strip& strip) {
  const CpuJob& job = *params.job;
  if (job.copies) return Walker<dtype, Element, Element>(params, strip).forward();
  if (!job.backward) return Walker<dtype, Element, float>(params, strip).forward();
  if (job.long_sums) return Walker<dtype, Element, double>(params, strip).backward();
  Walker<dtype, Element, float>(params, strip).backward();
}

void run_any_strip(const CpuParams& params, const Strip& strip) {
  if (params.job->dtype == Dtype::f32) return run_strip<device::f32, device::u32>(params, strip);
  if (params.job->dtype == Dtype::f16) return run_strip<device::f16, device::u16>(params, strip);
  run_strip<device::bf16, device::u16>(params, strip);
}

}  // namespace

void resize_share(const void* erased, int64_t thread) {
  const auto& params = *static_cast<const CpuParams*>(erased);
  const CpuJob& job = *params.job;
  const int64_t row_blocks = ceil_div(job.written_rows, job.rows);
  const int64_t lane_tiles = ceil_div(job.lanes, job.tile_lanes);
  const int64_t pixel_tiles = ceil_div(job.pixels, job.tile_pixels);
  const int64_t blocks = ceil_div(job.images, job.tile_images) * pixel_tiles * lane_tiles * row_blocks;
  const int64_t share = ceil_div(blocks, job.threads);
  const int64_t end = std::min(blocks, (thread + 1) * share);
  // A thread's blocks of rows that adjoin are one walk.
  for (int64_t block = thread * share; block < end; block += row_blocks - block % row_blocks) {
    const int64_t tile = block / row_blocks;
    const int64_t lane = tile % lane_tiles * job.tile_lanes;
    const int64_t pixel = tile / lane_tiles % pixel_tiles * job.tile_pixels;
    const int64_t first_image = tile / lane_tiles / pixel_tiles * job.tile_images;
    for (int64_t image = first_image; image < std::min(first_image + job.tile_images, job.images); ++image) {
      const Strip strip{image,
                        pixel,
                        std::min(job.tile_pixels, job.pixels - pixel),
                        lane,
                        std::min(job.tile_lanes, job.lanes - lane),
                        block % row_blocks * job.rows,
                        std::min((end - tile * row_blocks) * job.rows, job.written_rows)};
      with_vectors<8>(widest_vector_lanes(), [&](auto) { run_any_strip(params, strip); });
    }
  }
}

}  // namespace tilesweep::resize
