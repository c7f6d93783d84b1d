#pragma once

#include "tilesweep/tuner/fit/slowdowns.hpp"

namespace tilesweep {

using Rows = std::vector<const Slowdowns::Row*>;

Rows rows_of(std::span<const Slowdowns::Row> all);

/// Few enough that an application compiles few kernels.
inline constexpr std::size_t largest_palette = 63;

/// What a fit minimises. It is the slowdown itself where that is small, but one freak time cannot decide.
float loss_of(const Slowdowns::Cell& cell);

/// The few of `candidates` among which each of `rows` has one that is nearly its best.
std::vector<int> choose_palette(const Rows& rows, std::span<const int> candidates);

/// The list from `palette` whose first launchable member does best on `rows`, each counted by its weight.
/// The weights add up to 1. It is empty where `throughput` does better than any.
std::vector<int> choose_ranking(const Rows& rows, std::span<const float> weights,
                                std::span<const int> palette);

}  // namespace tilesweep
