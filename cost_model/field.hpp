#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace tilesweep {

/// Height by width.
struct Extent {
  std::int64_t h = 0;
  std::int64_t w = 0;
  auto operator<=>(const Extent&) const = default;
};

/// A count, or `auto` where it is 0.
struct CountOrAuto {
  std::int64_t count = 0;
  auto operator<=>(const CountOrAuto&) const = default;
};

enum class FieldKind { integer, pair, boolean, choice, count_or_auto };

/// What a key accepts. The bounds apply to integers, counts and both halves of a pair.
struct Rule {
  std::int64_t least = 1;
  std::int64_t most = std::numeric_limits<std::int32_t>::max();
  bool required = false;
};

/// The value of any key. Only a pair uses `w`; a choice holds its index in `h`.
using Value = Extent;

/// One key of a problem or a blueprint.
struct Field {
  std::string_view name;
  FieldKind kind;
  Rule rule;
  std::span<const std::string_view> choices;
  Value fallback;

  /// Reads a value in any letter case. Throws InputError naming the key, the value and what is allowed.
  Value parse(std::string_view text) const;
  /// Throws the same error for a value that came from a typed struct.
  void check(Value value) const;
  std::string text(Value value) const;
  /// "an integer from 1 to 1024", "one of nchw, nhwc".
  std::string allowed() const;
};

}  // namespace tilesweep
