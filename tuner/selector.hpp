#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tilesweep/kernels/operation.hpp"
#include "tilesweep/tuner/strategy.hpp"
#include "tilesweep/tuner/table/table.hpp"

namespace tilesweep {

/// Where a blueprint came from. A table gives a swept problem's own `entry`, or a leaf of its fitted `tree`.
enum class Source { forced, throughput, latency, autotune, entry, tree };

/// Whose measurements a choice rests on: this device model's, or another's of the same architecture.
enum class Scope { none, device, architecture };

std::string_view name_of(Source source);
std::string_view name_of(Scope scope);

struct Selection {
  Blueprint blueprint;
  Source source;
  Scope scope = Scope::none;
  /// The source in words, with the reason for any fallback.
  std::string origin;

  /// "residence=smem planes=4 ... (table: entry for NVIDIA H200, measured at 12.3 us)"
  std::string describe() const { return blueprint.text() + " (" + origin + ")"; }
};

/// Says why a blueprint cannot be used, or nothing where it can.
using Gate = std::function<std::optional<Refusal>(const Blueprint&)>;

/// A pure function, whose result always resolves on `hardware`. Throws InputError for a forced blueprint that
/// is malformed or refused. `autotune` needs a device, so here it gives its starting point: the table's pick.
Selection select(const Problem& problem, const Strategy& strategy, const Hardware& hardware,
                 const Table& table = default_table(), const Conditions& conditions = {});

/// The same, where `gate` decides what is launchable. The last blueprint that it is shown is the result.
Selection select(const Problem& problem, const Strategy& strategy, const Hardware& hardware,
                 const Table& table, const Gate& gate);

}  // namespace tilesweep
