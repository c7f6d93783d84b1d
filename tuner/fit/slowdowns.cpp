#include "tilesweep/tuner/fit/slowdowns.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "tilesweep/cost_model/statistics.hpp"

namespace tilesweep {
namespace {

using Cell = Slowdowns::Cell;
using Kind = Slowdowns::Kind;
using Parsed = std::vector<std::optional<Blueprint>>;

Parsed parse_all(const std::vector<std::string>& texts, const Schema& schema) {
  Parsed parsed;
  for (const std::string& text : texts) {
    try {
      parsed.emplace_back(Blueprint(schema, split_words(text)));
    } catch (const InputError&) {
      parsed.emplace_back();
    }
  }
  return parsed;
}

/// An estimate starts as the median of the problem's measured slowdowns.
Slowdowns::Row read_row(const SweptProblem& swept, const Slowdowns& slowdowns) {
  const Parsed& blueprints = slowdowns.blueprints;
  const auto identity_of = [&](const std::optional<Blueprint>& blueprint) -> std::optional<std::string> {
    const auto recipe = blueprint ? slowdowns.resolve(swept.problem, *blueprint) : nullptr;
    return recipe ? std::optional(recipe->identity()) : std::nullopt;
  };
  Slowdowns::Row row = slowdowns.blank_row(swept.problem);
  row.cells.resize(blueprints.size());
  std::map<std::string, Cell> by_identity;
  std::vector<double> measured;
  for (const SweptResult& result : swept.results) {
    Cell& cell = row.cells[result.blueprint];
    if (result.status != Status::ok) {
      cell.kind = Kind::refused;
      continue;
    }
    cell = {static_cast<float>(std::max(result.time_us / swept.winner.time_us - 1, 0.0)), Kind::measured};
    measured.push_back(cell.slowdown);
    row.swept.push_back(result.blueprint);
    if (const auto identity = identity_of(blueprints[result.blueprint])) by_identity.emplace(*identity, cell);
  }
  const Cell estimate{static_cast<float>(median(measured)), Kind::estimated};
  const auto untried = [&](const std::optional<Blueprint>& blueprint) -> Cell {
    const std::optional<std::string> identity = identity_of(blueprint);
    if (!identity) return {0, Kind::refused};
    const auto alias = by_identity.find(*identity);
    return alias != by_identity.end() ? alias->second : estimate;
  };
  for (std::size_t i = 0; i < blueprints.size(); ++i) {
    if (row.cells[i].kind == Kind::estimated) row.cells[i] = untried(blueprints[i]);
  }
  row.throughput = untried(row.intent);
  row.latency = untried(slowdowns.registered.intent(Intent::latency, swept.problem, slowdowns.hardware));
  return row;
}

/// The other rows, the most like `rows[index]` first.
std::vector<std::size_t> by_likeness(const std::vector<FeatureValues>& logarithms, std::size_t index) {
  std::vector<float> distances;
  distances.reserve(logarithms.size());
  for (const FeatureValues& other : logarithms) {
    distances.push_back(std::transform_reduce(other.begin(), other.end(), logarithms[index].begin(), 0.F,
                                              std::plus(), [](float a, float b) { return std::abs(a - b); }));
  }
  std::vector<std::size_t> order(logarithms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return distances[row]; });
  return order;
}

/// A guided search leaves out what looks poor, so the neighbours' figures may raise an estimate but not
/// lower it.
void refine_estimates(Slowdowns& slowdowns) {
  constexpr int neighbours = 5;
  std::vector<FeatureValues> logarithms;
  for (const Slowdowns::Row& row : slowdowns.rows) {
    std::ranges::transform(row.features, logarithms.emplace_back().begin(),
                           [](float x) { return std::log(x + 0.1F); });
  }
  for (std::size_t index = 0; index < slowdowns.rows.size(); ++index) {
    std::vector<std::size_t> order;
    for (const int blueprint : slowdowns.sound) {
      Cell& cell = slowdowns.rows[index].cells[blueprint];
      if (cell.kind != Kind::estimated) continue;
      if (order.empty()) order = by_likeness(logarithms, index);
      float sum = 0;
      int count = 0;
      for (auto row = order.begin(); row != order.end() && count < neighbours; ++row) {
        const Cell& other = slowdowns.rows[*row].cells[blueprint];
        if (other.kind != Kind::measured) continue;
        sum += other.slowdown;
        ++count;
      }
      if (count > 0) cell.slowdown = std::max(cell.slowdown, sum / count);
    }
  }
}

}  // namespace

std::unique_ptr<Recipe> Slowdowns::resolve(const Problem& problem, const Blueprint& blueprint) const {
  auto resolved = registered.operation.resolve(problem, blueprint, hardware, {});
  return resolved.index() == 0 ? std::move(std::get<0>(resolved)) : nullptr;
}

Slowdowns::Row Slowdowns::blank_row(const Problem& problem) const {
  Row row{&problem, registered.intent(Intent::throughput, problem, hardware)};
  compute_features(problem, registered.features, row.features);
  return row;
}

Slowdowns find_slowdowns(const SweptOperation& swept, const RegisteredOperation& registered) {
  Slowdowns slowdowns{registered, swept.hardware,
                      parse_all(swept.blueprints, registered.operation.blueprint_schema()),
                      feature_names(registered.operation.problem_type(), registered.features)};
  const Parsed& blueprints = slowdowns.blueprints;
  std::vector<bool> failed(blueprints.size());
  for (const SweptProblem& problem : swept.problems) {
    slowdowns.rows.push_back(read_row(problem, slowdowns));
    for (const SweptResult& result : problem.results) {
      if (result.status != Status::ok && result.status != Status::refused) failed[result.blueprint] = true;
    }
  }
  for (int i = 0; i < std::ssize(blueprints); ++i) {
    if (blueprints[i] && !failed[i]) slowdowns.sound.push_back(i);
  }
  // The order of the text settles ties, so that the order in which results were recorded does not.
  const auto text_of = [&](int i) -> const std::string& { return swept.blueprints[i]; };
  std::ranges::sort(slowdowns.sound, {}, text_of);
  for (Slowdowns::Row& row : slowdowns.rows) std::ranges::sort(row.swept, {}, text_of);
  refine_estimates(slowdowns);
  return slowdowns;
}

}  // namespace tilesweep
