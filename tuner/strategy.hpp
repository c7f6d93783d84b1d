#pragma once

#include <string_view>

#include "tilesweep/cost_model/record.hpp"

namespace tilesweep {

/// How a blueprint is to be chosen.
struct Strategy {
  enum Kind { table, throughput, latency, autotune, forced };

  Kind kind = table;
  /// The keys of a forced blueprint. Those left out take their defaults.
  Words blueprint;

  Strategy(Kind kind = table) : kind(kind) {}
  Strategy(const Blueprint& exactly) : kind(forced), blueprint(exactly.words()) {}

  /// A name, or the `key=value` words of a blueprint; "" is `table`. Throws InputError.
  static Strategy parse(std::string_view text);
};

}  // namespace tilesweep
