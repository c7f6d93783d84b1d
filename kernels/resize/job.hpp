#pragma once

#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/kernels/operation.hpp"
#include "tilesweep/kernels/resize/axis.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"

namespace tilesweep::resize {

/// A problem in one direction, as two banded matrices.
struct Job {
  Job(const ResizeProblem& problem, Direction direction)
      : problem(problem),
        direction(direction),
        rows(problem, &Extent::h, direction),
        columns(problem, &Extent::w, direction),
        channels(problem.interleaved_channels()),
        element_size(element_bytes(problem.dtype)) {}

  bool backward() const { return direction == Direction::backward; }
  /// Whether bits are moved with no arithmetic.
  bool copies() const { return !backward() && rows.taps() == 1; }
  /// In elements.
  std::int64_t source_row() const { return columns.source_extent() * channels; }
  std::int64_t written_row() const { return columns.written_extent() * channels; }
  std::int64_t source_image() const { return rows.source_extent() * source_row(); }
  std::int64_t written_image() const { return rows.written_extent() * written_row(); }
  bool shrinks() const { return source_image() > written_image(); }
  Axis forward_rows() const { return {problem, &Extent::h, Direction::forward}; }

  ResizeProblem problem;
  Direction direction;
  Axis rows;
  Axis columns;
  std::int64_t channels;
  std::int64_t element_size;
};

/// The longest sums that f32 keeps well inside the tolerance.
inline constexpr std::int64_t max_f32_column_taps = 64;
inline constexpr std::int64_t max_f32_row_taps = 256;

OrRefusal<std::unique_ptr<Recipe>> gpu_recipe(const Job& job, const ResizeBlueprint& blueprint,
                                              const Hardware& hardware, Alignment alignment);
OrRefusal<std::unique_ptr<Recipe>> cpu_recipe(const Job& job, const ResizeBlueprint& blueprint,
                                              const Hardware& hardware);

/// The blueprints that are worth timing.
std::vector<ResizeBlueprint> blueprint_space(const Job& job, const Hardware& hardware);

}  // namespace tilesweep::resize
