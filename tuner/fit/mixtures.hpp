#pragma once

#include "tilesweep/tuner/fit/ranking.hpp"

namespace tilesweep {

/// Problems that users might run, about `each` for each row, and no larger or smaller than the rows are.
/// The same rows give the same problems.
std::vector<Problem> mix_problems(const Rows& rows, int each);

}  // namespace tilesweep
