// Loops that move elements into and out of a CPU's tile.
#pragma once

#include <cstdint>

namespace tilesweep::conv::cpu {

/// Calls `visit(outer, inner)` on a rectangle. The inner loop is a vector loop.
void for_rectangle(int outers, int inners, const auto& visit) {
  for (std::int64_t outer = 0; outer < outers && inners > 0; ++outer) {
#pragma omp simd
    for (std::int64_t inner = 0; inner < inners; ++inner) visit(outer, inner);
  }
}

/// Which side goes through memory in order: the one that is not in the cache.
enum class InOrder { loads, stores };

/// `store(row, column, load(row, column))` on a rectangle, for loads that are neighbours along a row and
/// stores that are neighbours along a column.
template <InOrder order>
void transpose(int rows, int columns, const auto& load, const auto& store) {
  constexpr int side = 4;
  using Vector [[gnu::vector_size(4 * side)]] = float;
  const int whole_rows = rows / side * side, whole_columns = columns / side * side;
  constexpr bool by_rows = order == InOrder::loads;
  for (std::int64_t outer = 0; outer < (by_rows ? whole_rows : whole_columns); outer += side) {
    for (std::int64_t inner = 0; inner < (by_rows ? whole_columns : whole_rows); inner += side) {
      const std::int64_t row = by_rows ? outer : inner, column = by_rows ? inner : outer;
      Vector block[side];
      for (int i = 0; i < side; ++i) {
#pragma omp simd
        for (int j = 0; j < side; ++j) block[i][j] = load(row + i, column + j);
      }
      for (int round = 0; round < 2; ++round) {
        const Vector a = block[0], b = block[1], c = block[2], d = block[3];
        block[0] = __builtin_shufflevector(a, c, 0, 4, 1, 5);
        block[1] = __builtin_shufflevector(a, c, 2, 6, 3, 7);
        block[2] = __builtin_shufflevector(b, d, 0, 4, 1, 5);
        block[3] = __builtin_shufflevector(b, d, 2, 6, 3, 7);
      }
      for (int j = 0; j < side; ++j) {
#pragma omp simd
        for (int i = 0; i < side; ++i) store(row + i, column + j, block[j][i]);
      }
    }
  }
  const auto move = [&](std::int64_t row, std::int64_t column) { store(row, column, load(row, column)); };
  for_rectangle(rows - whole_rows, whole_columns, [&](auto i, auto j) { move(whole_rows + i, j); });
  for_rectangle(columns - whole_columns, rows, [&](auto j, auto i) { move(i, whole_columns + j); });
}

}  // namespace tilesweep::conv::cpu
