#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/cost_model/resize.hpp"

namespace tilesweep::resize {

enum class Direction { forward, backward };

/// ⌊(index·step + offset) / denominator⌋, exactly.
struct Staircase {
  std::int64_t step;
  std::int64_t offset;
  std::int64_t denominator;

  std::int64_t at(std::int64_t index) const { return floor_div(index * step + offset, denominator); }
};

/// One axis of a resize as a banded matrix: written index j is a weighted sum of the source indices
/// from first().at(j) to before end().at(j). The backward is the transpose. Both staircases ignore the
/// edges; a source index beyond them has weight 0.
class Axis {
 public:
  Axis(const ResizeProblem& problem, std::int64_t Extent::*axis, Direction direction);

  std::int64_t source_extent() const { return backward_ ? out_ : in_; }
  std::int64_t written_extent() const { return backward_ ? in_ : out_; }
  /// The filter's taps in the forward direction.
  int taps() const { return tap_count(mode_); }
  const Staircase& first() const { return first_; }
  const Staircase& end() const { return end_; }

  /// The most source indices that `count` neighbours span, where the first is a multiple of `stride`.
  std::int64_t window(std::int64_t count, std::int64_t stride) const;
  std::int64_t window(std::int64_t count) const { return window(count, count); }
  /// Whether every group of `count` neighbours lies alike over its window.
  bool repeats_every(std::int64_t count) const {
    return first_.step > 0 && count * first_.step % first_.denominator == 0;
  }

  /// Calls `use(source, weight)` for the sources of one written index that lie inside the image.
  template <class Use>
  void for_each_weight(std::int64_t written, Use&& use) const {
    const std::int64_t begin = first_.at(written);
    const std::int64_t stop = std::min(end_.at(written), source_extent());
    const Weights own = backward_ ? Weights{} : weights(written);
    for (std::int64_t source = std::max<std::int64_t>(begin, 0); source < stop; ++source) {
      use(source, backward_ ? weights(source)[written - first_tap_.at(source)] : own[source - begin]);
    }
  }

 private:
  using Weights = std::array<float, tap_count(ResizeMode::lanczos3)>;
  /// Of one output of the forward direction. A tap that clamps adds its weight to the edge's tap.
  Weights weights(std::int64_t output) const;

  ResizeMode mode_;
  std::int64_t in_;
  std::int64_t out_;
  bool backward_;
  Staircase first_tap_;
  Staircase first_;
  Staircase end_;
};

}  // namespace tilesweep::resize
