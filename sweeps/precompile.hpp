#pragma once

#include <filesystem>
#include <string_view>

#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tuner/table/table.hpp"

namespace tilesweep::sweeps {

/// Fills `folder` with every kernel that a plan for one of the grid's problems loads, on any device model of
/// the architecture. It needs a compiler but no GPU. Returns the number of kernels.
std::size_t precompile(const Grid& grid, const Table& table, std::string_view architecture,
                       const std::filesystem::path& folder);

}  // namespace tilesweep::sweeps
