#include "tilesweep/tuner/fit/tree.hpp"

namespace tilesweep {

Tree fit_tree(const Slowdowns& slowdowns, const Rows& rows) {
  Tree::Node leaf;
  double least = 1e300;
  for (const int blueprint : slowdowns.sound) {
    double total = 0;
    for (const Slowdowns::Row* row : rows) total += row->first_of({&blueprint, 1}).slowdown;
    if (total < least) least = total, leaf.ranking = {blueprint};
  }
  return {{leaf}};
}

}  // namespace tilesweep
