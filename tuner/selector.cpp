#include "tilesweep/tuner/selector.hpp"

#include <fmt/core.h>

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
namespace {

std::string origin_of(const TableMatch& match, Scope scope) {
  const TableSection& section = *match.section;
  std::string origin =
      fmt::format("table: {} for {}", match.entry != nullptr ? "entry" : "tree", section.device);
  if (scope == Scope::architecture)
    origin += fmt::format(", of the same architecture {}", section.architecture);
  if (match.entry != nullptr) origin += fmt::format(", measured at {} us", match.entry->time_us);
  return origin;
}

/// The refusal says why the table has nothing to offer.
OrRefusal<Selection> consult(const Table& table, const Problem& problem, const Hardware& hardware,
                             const Gate& gate) {
  const TableMatch match = table.find(problem, hardware);
  if (match.section == nullptr) {
    return Refusal{fmt::format("the table has no {} for {} or {}", problem.type().name, hardware.model,
                               hardware.architecture)};
  }
  const Source source = match.entry != nullptr ? Source::entry : Source::tree;
  const Scope scope = match.section->device == hardware.model ? Scope::device : Scope::architecture;
  std::optional<Refusal> first;
  for (const TablePick* pick : match.picks) {
    const Blueprint* blueprint = std::get_if<Blueprint>(pick);
    const std::optional<Refusal> refusal = blueprint != nullptr ? gate(*blueprint) : std::get<Refusal>(*pick);
    if (!refusal) return Selection{*blueprint, source, scope, origin_of(match, scope)};
    if (!first) first = refusal;
  }
  if (!first) return Refusal{"the table has no entry for this problem, and no tree with a pick for it"};
  return Refusal{fmt::format("the pick of the table's {} for {} cannot run: {}", name_of(source),
                             match.section->device, first->reason)};
}

Selection require(Selection selection, const Hardware& hardware, const Gate& gate) {
  if (const std::optional<Refusal> refusal = gate(selection.blueprint)) {
    throw InputError(
        fmt::format("{} is refused on {}: {}", selection.describe(), hardware.model, refusal->reason));
  }
  return selection;
}

/// An intent knows the hardware, but not the caller's limit on workspace. The default blueprint needs none.
Selection follow(Intent intent, const Problem& problem, const Hardware& hardware, const Gate& gate) {
  const Source source = intent == Intent::throughput ? Source::throughput : Source::latency;
  Selection selection{resolve_intent(intent, problem, hardware), source, Scope::none,
                      std::string(name_of(source))};
  const std::optional<Refusal> refusal = gate(selection.blueprint);
  if (!refusal) return selection;
  selection.blueprint = Blueprint(selection.blueprint.schema(), {});
  selection.origin += fmt::format(", by the default blueprint, because its own {}", refusal->reason);
  return require(std::move(selection), hardware, gate);
}

}  // namespace

std::string_view name_of(Source source) {
  return std::array{"forced", "throughput", "latency", "autotune", "entry", "tree"}[static_cast<int>(source)];
}

std::string_view name_of(Scope scope) {
  return std::array{"none", "device", "architecture"}[static_cast<int>(scope)];
}

Selection select(const Problem& problem, const Strategy& strategy, const Hardware& hardware,
                 const Table& table, const Gate& gate) {
  if (strategy.kind == Strategy::forced) {
    const Blueprint blueprint(operation_of(problem).blueprint_schema(), strategy.blueprint);
    return require({blueprint, Source::forced, Scope::none, "forced"}, hardware, gate);
  }
  if (strategy.kind == Strategy::throughput) return follow(Intent::throughput, problem, hardware, gate);
  if (strategy.kind == Strategy::latency) return follow(Intent::latency, problem, hardware, gate);
  OrRefusal<Selection> tuned = consult(table, problem, hardware, gate);
  if (Selection* selection = std::get_if<Selection>(&tuned)) return std::move(*selection);
  Selection fallback = follow(Intent::throughput, problem, hardware, gate);
  fallback.origin += ": " + std::get<Refusal>(tuned).reason;
  return fallback;
}

Selection select(const Problem& problem, const Strategy& strategy, const Hardware& hardware,
                 const Table& table, const Conditions& conditions) {
  const Operation& operation = operation_of(problem);
  return select(problem, strategy, hardware, table,
                [&](const Blueprint& blueprint) -> std::optional<Refusal> {
                  const auto recipe = operation.resolve(problem, blueprint, hardware, conditions);
                  if (const Refusal* refusal = std::get_if<Refusal>(&recipe)) return *refusal;
                  return {};
                });
}

}  // namespace tilesweep
