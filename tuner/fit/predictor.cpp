#include "tilesweep/tuner/fit/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "tilesweep/tuner/search/surrogate.hpp"

namespace tilesweep {
namespace {

using Kind = Slowdowns::Kind;

constexpr std::size_t most_config_words = 34;
/// The model is to tell good from mediocre, not bad from worse.
constexpr float worst_loss = 0.7F;
constexpr float loss_of_half_weight = 0.2F;
/// A space leaves out what is likely to be slow, and the model has seen nothing like it.
constexpr float slowdown_outside_space = 0.4F;
/// With few problems, many stages would learn each by heart.
constexpr std::size_t fewest_stages = 40;
constexpr std::size_t most_stages = 400;

/// How a launch fills the device.
void add_shape(const LaunchShape& shape, const Hardware& hardware, const Work& work,
               std::vector<float>& values) {
  const float cubes = static_cast<float>(shape.cubes_x) * shape.cubes_y;
  const float each = cubes / hardware.multiprocessors;
  const auto units = static_cast<float>(shape.units);
  values.insert(values.end(),
                {units, each, each * units, each / std::ceil(each), static_cast<float>(shape.shared_bytes),
                 shape.shared_bytes / units, work.bytes() / cubes, work.bytes() / cubes / units});
}

}  // namespace

Predictor::Predictor(const Slowdowns& slowdowns, const Rows& rows, std::span<const int> blueprints)
    : slowdowns_(slowdowns),
      blueprints_(blueprints),
      follows_space_(follow_the_space(rows)),
      booster_(examples_of(rows), std::min(fewest_stages + rows.size(), most_stages)) {}

std::map<std::string, Blueprint> Predictor::space_of(const Problem& problem) const {
  std::map<std::string, Blueprint> launches;
  for (const Blueprint& blueprint : slowdowns_.registered.operation.space(problem, slowdowns_.hardware)) {
    if (const auto recipe = slowdowns_.resolve(problem, blueprint))
      launches.emplace(recipe->identity(), blueprint);
  }
  return launches;
}

bool Predictor::follow_the_space(const Rows& rows) const {
  std::size_t inside = 0, measured = 0;
  for (const Slowdowns::Row* row : rows) {
    const std::map<std::string, Blueprint> space = space_of(*row->problem);
    for (const int blueprint : blueprints_) {
      if (row->cells[blueprint].kind != Kind::measured) continue;
      const auto recipe = slowdowns_.resolve(*row->problem, *slowdowns_.blueprints[blueprint]);
      inside += recipe && space.contains(recipe->identity()) ? 1 : 0;
      ++measured;
    }
  }
  return 2 * inside > measured;
}

void Predictor::describe(const Slowdowns::Row& row, const Blueprint& blueprint, const Recipe& recipe,
                         std::vector<float>& values) const {
  const auto traits = slowdowns_.registered.traits;
  values.insert(values.end(), row.features.begin(),
                row.features.begin() + std::ssize(slowdowns_.feature_names));
  for (const Value& value : blueprint.values()) values.push_back(static_cast<float>(value.h));
  values.push_back(static_cast<float>(record_distance(blueprint, row.intent)));
  add_shape(recipe.shape(), slowdowns_.hardware, row.problem->work(), values);
  const std::vector<KernelSpec> kernels = recipe.kernels();
  std::vector<std::int32_t> config = kernels.empty() ? std::vector<std::int32_t>() : kernels.back().config;
  config.resize(most_config_words);
  values.insert(values.end(), config.begin(), config.end());
  const LaunchTraits own = traits != nullptr && !slowdowns_.hardware.is_cpu()
                               ? traits(*row.problem, blueprint, slowdowns_.hardware, recipe)
                               : LaunchTraits{};
  values.insert(values.end(), own.begin(), own.end());
}

Examples Predictor::examples_of(const Rows& rows) const {
  Examples examples;
  const auto add = [&](const Slowdowns::Row& row, const Blueprint& blueprint, const Slowdowns::Cell& cell) {
    const auto recipe = slowdowns_.resolve(*row.problem, blueprint);
    if (!recipe) return;
    describe(row, blueprint, *recipe, examples.values);
    examples.targets.push_back(std::min(loss_of(cell), worst_loss));
    examples.weights.push_back(1 / (1 + examples.targets.back() / loss_of_half_weight));
  };
  for (const Slowdowns::Row* row : rows) {
    for (const int blueprint : row->swept) {
      if (const auto& parsed = slowdowns_.blueprints[blueprint]) add(*row, *parsed, row->cells[blueprint]);
    }
    // Every leaf is weighed against the intent, so the model must not be left to guess at it.
    if (row->throughput.kind == Kind::estimated) add(*row, row->intent, row->throughput);
  }
  examples.width = examples.values.size() / std::max<std::size_t>(examples.targets.size(), 1);
  return examples;
}

Slowdowns::Row Predictor::predict(const Problem& problem) const {
  Slowdowns::Row row = slowdowns_.blank_row(problem);
  row.cells.resize(blueprints_.size());
  std::map<std::string, Blueprint> known;
  if (follows_space_) known = space_of(problem);
  std::vector<float> values;
  std::map<std::string, std::size_t> launches;
  std::vector<std::pair<Slowdowns::Cell*, std::size_t>> waiting;
  const auto ask = [&](const Blueprint& blueprint, bool always_swept, Slowdowns::Cell& cell) {
    const auto recipe = slowdowns_.resolve(problem, blueprint);
    cell = {slowdown_outside_space, recipe ? Kind::estimated : Kind::refused};
    if (!recipe) return;
    const std::string identity = recipe->identity();
    if (always_swept) known.emplace(identity, blueprint);
    const auto spelling = known.find(identity);
    if (spelling == known.end()) return;
    const auto [launch, is_new] = launches.emplace(identity, launches.size());
    if (is_new) describe(row, spelling->second, *recipe, values);
    waiting.emplace_back(&cell, launch->second);
  };
  ask(row.intent, true, row.throughput);
  for (std::size_t place = 0; place < blueprints_.size(); ++place)
    ask(*slowdowns_.blueprints[blueprints_[place]], !follows_space_, row.cells[place]);

  const std::vector<float> losses = booster_.predict(values);
  const float least = losses.empty() ? 0 : std::ranges::min(losses);
  for (const auto& [cell, launch] : waiting) cell->slowdown = std::expm1(losses[launch] - least);
  return row;
}

}  // namespace tilesweep
