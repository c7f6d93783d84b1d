#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "tilesweep/kernels/kernel.hpp"
#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tuner/table/table.hpp"

namespace tilesweep::sweeps {

using Kernels = std::vector<KernelSpec>;

/// What a plan for one of the grid's problems loads, on any device model of the architecture.
Kernels kernels_of_plans(const Grid& grid, const Table& table, std::string_view architecture);
/// What an exhaustive sweep of the grid tries, on the architecture's usual card.
Kernels kernels_of_sweep(const Grid& grid, const Table& table, std::string_view architecture);

/// Fills a kernel cache. It needs a compiler but no GPU.
void precompile(const Kernels& kernels, std::string_view architecture, const std::filesystem::path& folder);

}  // namespace tilesweep::sweeps
