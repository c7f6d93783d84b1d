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
  if (!first) return Refusal{"the table has no entry for this problem, and no tree that this build can use"};
  return Refusal{fmt::format("the pick of the table's {} for {} cannot run: {}", name_of(source),
                             match.section->device, first->reason)};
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
  const auto require = [&](const Blueprint& blueprint, Source source, std::string_view why = "") {
    if (const std::optional<Refusal> refusal = gate(blueprint)) {
      throw InputError(fmt::format("the {} blueprint '{}' is refused on {}: {}", name_of(source),
                                   blueprint.text(), hardware.model, refusal->reason));
    }
    return Selection{blueprint, source, Scope::none,
                     fmt::format("{}{}{}", name_of(source), why.empty() ? "" : ": ", why)};
  };
  const auto intent = [&](Intent kind) { return resolve_intent(kind, problem, hardware); };
  switch (strategy.kind) {
    case Strategy::forced:
      return require({operation_of(problem).blueprint_schema(), strategy.blueprint}, Source::forced);
    case Strategy::throughput:
      return require(intent(Intent::throughput), Source::throughput);
    case Strategy::latency:
      return require(intent(Intent::latency), Source::latency);
    case Strategy::table:
    case Strategy::autotune:
      break;
  }
  OrRefusal<Selection> tuned = consult(table, problem, hardware, gate);
  if (Selection* selection = std::get_if<Selection>(&tuned)) return std::move(*selection);
  return require(intent(Intent::throughput), Source::throughput, std::get<Refusal>(tuned).reason);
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
