#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {

[[noreturn]] inline void throw_overflow(std::string_view what) {
  throw InputError(std::string(what) + " overflows: it must stay below 2^63");
}

/// Throws InputError, naming `what`, where the result overflows.
inline std::int64_t checked_product(std::string_view what, std::initializer_list<std::int64_t> factors) {
  std::int64_t total = 1;
  for (const std::int64_t factor : factors) {
    if (__builtin_mul_overflow(total, factor, &total)) throw_overflow(what);
  }
  return total;
}

inline std::int64_t checked_sum(std::string_view what, std::initializer_list<std::int64_t> terms) {
  std::int64_t total = 0;
  for (const std::int64_t term : terms) {
    if (__builtin_add_overflow(total, term, &total)) throw_overflow(what);
  }
  return total;
}

// The divisor of these three is positive; the dividend may have either sign.
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }

}  // namespace tilesweep
