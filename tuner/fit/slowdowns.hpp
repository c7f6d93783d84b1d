#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "tilesweep/tuner/fit/swept.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {

/// What each swept blueprint would cost on each swept problem, as a share of the winner's time: 0.1 is 10%
/// slower. A sweep need not have tried every pair.
struct Slowdowns {
  enum class Kind : std::uint8_t { measured, estimated, refused };

  struct Cell {
    float slowdown = 0;
    Kind kind = Kind::estimated;
  };

  struct Row {
    const Problem* problem;
    /// What `throughput` resolves to.
    Blueprint intent;
    FeatureValues features{};
    /// Indexed as SweptOperation::blueprints.
    std::vector<Cell> cells;
    /// The blueprints that the sweep itself timed, in the order of their text.
    std::vector<int> swept;
    Cell throughput;
    Cell latency;

    /// What the selector gets from these blueprints: the first that is not refused, else `throughput`.
    Cell first_of(std::span<const int> ranking) const {
      for (const int blueprint : ranking) {
        if (cells[blueprint].kind != Kind::refused) return cells[blueprint];
      }
      return throughput;
    }
  };

  /// Null where it is refused.
  std::unique_ptr<Recipe> resolve(const Problem& problem, const Blueprint& blueprint) const;
  /// With no cells yet.
  Row blank_row(const Problem& problem) const;

  const RegisteredOperation& registered;
  Hardware hardware;
  /// Empty where this build does not understand one.
  std::vector<std::optional<Blueprint>> blueprints;
  std::vector<std::string> feature_names;
  std::vector<Row> rows;
  /// Blueprints that this build understands, and that never failed on any problem.
  std::vector<int> sound;
};

/// A pair that was not tried is refused if it does not resolve, has its alias's time if it has one, and
/// otherwise is estimated from similar problems. The result points into `swept`.
Slowdowns find_slowdowns(const SweptOperation& swept, const RegisteredOperation& registered);

}  // namespace tilesweep
