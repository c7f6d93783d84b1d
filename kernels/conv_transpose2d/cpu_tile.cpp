#include "tilesweep/kernels/conv_transpose2d/cpu_tile.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/conv_transpose2d/cpu_copy.hpp"
#include "tilesweep/kernels/conv_transpose2d/cpu_multiply.hpp"
#include "tilesweep/kernels/cpu_vectors.hpp"

namespace tilesweep::conv::cpu {
namespace {

using namespace device::conv;

/// Neighbouring places of one row of cells. `at` is the first one's distance from the tile's start.
struct Run {
  int image, row, column, count, at;
};

/// `dtype` is a constant in `work(dtype)`.
void with_dtype(int dtype, const auto& work) {
  if (dtype == device::f32) return work(std::integral_constant<int, device::f32>());
  if (dtype == device::f16) return work(std::integral_constant<int, device::f16>());
  work(std::integral_constant<int, device::bf16>());
}

template <int lanes>
class Tile {
 public:
  Tile(const Params& params, i64 index) : p_(params), s_(params.shape) {
    const auto peel = [&](int count) {
      return static_cast<int>(std::exchange(index, index / count) % count);
    };
    own_ = peel(p_.channel_blocks) * p_.tile_channels;
    phase_ = peel(p_.phase_blocks) * p_.tile_phases;
    row_phase_ = peel(p_.row_phases);
    group_ = peel(p_.group_blocks) * p_.tile_groups;
    start_ = index * p_.tile_cells;
    cells_ =
        static_cast<int>(std::min<i64>(p_.tile_cells, ceil_div(p_.line - start_, 6 * lanes) * 6 * lanes));
    phases_ = std::min(p_.tile_phases, std::min(s_.w.stride.value, s_.w.out) - phase_);
    groups_ = std::min(p_.tile_groups, s_.c / s_.group_c - group_);
    owns_ = std::min(p_.tile_channels, s_.group_out_c.value - own_);
    channels_ = groups_ * owns_;
    channel_ = group_ * s_.group_out_c.value + own_;
  }

  void compute() {
    for (int column = 0; column < phases_ * channels_; ++column)
      std::fill_n(sums_[column], cells_, bias_of(s_.dtype, p_.operands, channel_ + column % channels_));
    const Taps rows = s_.h.taps_of_phase(row_phase_);
    for (int i = 0; i < rows.count; ++i) {
      const int shift = rows.input - i * s_.h.input_step.value;
      bool inside = false;
      for_runs(cells_, -shift, s_.h.in - shift, 0, p_.pitch, [&](const Run&) { inside = true; });
      for (int c = 0; inside && c < s_.group_c; c += most_depth)
        add_taps(rows.tap + i * s_.h.tap_step.value, shift, group_ * s_.group_c + c,
                 std::min(most_depth, s_.group_c - c));
    }
    if (!finite_weights_) mend_nans();
    with_dtype(s_.dtype, [&](auto dtype) { store(dtype); });
  }

 private:
  /// The parts of the tile's first `places` that lie in these rows and columns of an image.
  void for_runs(int places, int top, int bottom, int left, int right, const auto& visit) const {
    const int end = static_cast<int>(std::min<i64>(places, p_.line - start_));
    const i64 line_row = start_ / p_.pitch;
    auto image = static_cast<int>(line_row / p_.rows);
    auto row = static_cast<int>(line_row % p_.rows);
    for (auto at = static_cast<int>(-(start_ % p_.pitch)); at < end; at += p_.pitch) {
      const int column = std::max({left, -at, 0});
      const int count = std::min({right, end - at, p_.pitch}) - column;
      if (top <= row && row < bottom && count > 0) visit(Run{image, row, column, count, at + column});
      if (++row == p_.rows) image += 1, row = 0;
    }
  }

  /// The runs of outputs of one horizontal phase of the tile.
  void for_output_runs(int phase, const auto& visit) const {
    for_runs(cells_, 0, s_.h.stride.quotient(s_.h.out - 1 - row_phase_) + 1, 0, columns_of(phase), visit);
  }

  int columns_of(int phase) const { return s_.w.stride.quotient(s_.w.out - 1 - phase_ - phase) + 1; }

  Place place_of(const Run& run, int phase) const {
    return {run.image, channel_, run.row * s_.h.stride.value + row_phase_,
            run.column * s_.w.stride.value + phase_ + phase};
  }

  /// All the horizontal taps of one row of the kernel, for `depth` input channels of each group.
  void add_taps(int row_tap, int row_shift, int first, int depth) {
    int staged = INT_MIN;
    for (int phase = 0; phase < phases_; ++phase) {
      const Taps taps = s_.w.taps_of_phase(phase_ + phase);
      for (int j = 0; j < taps.count; ++j) {
        const int shift = taps.input - j * s_.w.input_step.value;
        const int origin = p_.reach > 0 ? p_.first_shift : shift;
        with_dtype(s_.dtype, [&](auto dtype) {
          if (std::exchange(staged, origin) != origin)
            stage_inputs(dtype, row_shift, origin, first, groups_ * depth);
          stage_weights(dtype, s_.weight.at(first, own_, row_tap, taps.tap + j * s_.w.tap_step.value),
                        groups_ * depth);
        });
        for (int g = 0; g < groups_; ++g) {
          multiply<lanes>({inputs_ + g * depth, shift - origin, weights_ + g * depth, depth,
                           sums_ + phase * channels_ + g * owns_},
                          owns_, cells_);
        }
      }
    }
  }

  void stage_inputs(auto dtype, int row_shift, int shift, int first, int depth) {
    for (int c = 0; c < depth; ++c) std::fill_n(inputs_[c], cells_ + p_.reach, 0.F);
    const void* const input = p_.operands.input;
    const Strides strides = s_.input;
    for_runs(cells_ + p_.reach, -row_shift, s_.h.in - row_shift, -shift, s_.w.in - shift,
             [&](const Run& run) {
               const i64 from = strides.at(run.image, first, run.row + row_shift, run.column + shift);
               const int at = run.at;
               const auto load = [&](i64 index) { return device::load_element(dtype, input, from + index); };
               if (strides.x == 1)
                 return for_rectangle(depth, run.count,
                                      [&](i64 c, i64 i) { inputs_[c][at + i] = load(c * strides.c + i); });
               transpose<InOrder::loads>(
                   run.count, depth, [&](i64 i, i64 c) { return load(i * strides.x + c); },
                   [&](i64 i, i64 c, float value) { inputs_[c][at + i] = value; });
             });
  }

  void stage_weights(auto dtype, i64 from, int depth) {
    const void* const weight = p_.operands.weight;
    const Strides strides = s_.weight;
    const auto copy = [&](i64 c, i64 b, i64 stride) {
      weights_[c][b] = device::load_element(dtype, weight, from + c * strides.n + b * stride);
    };
    if (strides.c == 1) {
      for_rectangle(depth, owns_, [&](i64 c, i64 b) { copy(c, b, 1); });
    } else {
      for_rectangle(depth, owns_, [&](i64 c, i64 b) { copy(c, b, strides.c); });
    }
    int others = 0;
    for (int c = 0; c < depth; ++c) {
      for (int b = 0; b < owns_; ++b) others |= std::isfinite(weights_[c][b]) ? 0 : 1;
    }
    finite_weights_ = finite_weights_ && others == 0;
  }

  /// A weight that is not finite makes a NaN of the zeros around an image, which no output should see.
  void mend_nans() {
    for (int column = 0; column < phases_ * channels_; ++column) {
      for_output_runs(column / channels_, [&](const Run& run) {
        Place place = place_of(run, column / channels_);
        place.channel += column % channels_;
        for (int i = 0; i < run.count; ++i, place.column += s_.w.stride.value) {
          float& sum = sums_[column][run.at + i];
          if (std::isnan(sum)) sum = point_sum(s_.dtype, s_, p_.operands, place);
        }
      });
    }
  }

  void store(auto dtype) const {
    void* const output = p_.operands.output;
    const Strides strides = s_.output;
    const i64 step = s_.w.stride.value * strides.x;
    const bool in_pairs = strides.x == 1 && step == 2 && phases_ == 2;
    for (int phase = 0; phase < (in_pairs ? 1 : phases_); ++phase) {
      for_output_runs(phase, [&](const Run& run) {
        const Place place = place_of(run, phase);
        const i64 to = strides.at(place.image, place.channel, place.row, place.column);
        const CellRow* const sums = sums_ + phase * channels_;
        const int at = run.at, channels = channels_;
        const auto put = [&](i64 index, float sum) { device::store_element(dtype, output, to + index, sum); };
        if (strides.x > 1) {
          return transpose<InOrder::stores>(
              channels, run.count, [&](i64 b, i64 i) { return sums[b][at + i]; },
              [&](i64 b, i64 i, float sum) { put(i * step + b, sum); });
        }
        const int pairs = in_pairs ? std::min(run.count, columns_of(1) - run.column) : 0;
        for_rectangle(channels, pairs, [&](i64 b, i64 i) {
          put(b * strides.c + 2 * i, sums[b][at + i]);
          put(b * strides.c + 2 * i + 1, sums[channels + b][at + i]);
        });
        for_rectangle(channels, run.count - pairs, [&](i64 b, i64 i) {
          put(b * strides.c + (pairs + i) * step, sums[b][at + pairs + i]);
        });
      });
    }
  }

  const Params& p_;
  const Shape& s_;
  i64 start_;
  int cells_, row_phase_, phase_, phases_;
  /// `own_` numbers the first channel within its group, and `channel_` within the output.
  int group_, groups_, own_, owns_, channel_, channels_;
  bool finite_weights_ = true;
  alignas(64) CellRow inputs_[most_depth];
  alignas(64) WeightRow weights_[most_depth];
  /// By phase, then channel.
  alignas(64) CellRow sums_[most_columns];
};

}  // namespace

void compute_share(const void* erased, std::int64_t thread) {
  const Params p = *static_cast<const Params*>(erased);
  const i64 share = ceil_div(p.tiles, p.threads);
  with_vectors<16>(p.lanes, [&](auto lanes) {
    for (i64 tile = thread * share; tile < std::min(p.tiles, (thread + 1) * share); ++tile)
      Tile<lanes>(p, tile).compute();
  });
}

}  // namespace tilesweep::conv::cpu
