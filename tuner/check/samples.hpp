#pragma once

#include <vector>

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

/// Small problems that reach an operation's different kernels, each in every type and layout.
std::vector<Problem> sample_problems(const Operation& operation);

/// Up to `count` blueprints of the space, each with as many values as possible that those before it lack.
/// The seed decides among equals.
std::vector<Blueprint> spread_of(std::vector<Blueprint> space, std::size_t count, unsigned seed);

}  // namespace tilesweep
