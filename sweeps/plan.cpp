#include "tilesweep/sweeps/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

/// A number below `bound` that has no pattern in `seed`, and is the same on every machine.
std::int64_t scatter(std::int64_t seed, std::int64_t bound) {
  return static_cast<std::int64_t>(XXH64("", 0, seed) % bound);
}

/// The slot that holds `hash`, or the empty one where it belongs.
std::uint64_t& slot_of(std::vector<std::uint64_t>& slots, std::uint64_t hash) {
  std::size_t index = (hash >> 1) % slots.size();
  while (slots[index] != 0 && slots[index] != hash) index = (index + 1) % slots.size();
  return slots[index];
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const Field number{"shard", FieldKind::integer, {.least = 0, .most = 100'000}};
  const InputError error(
      fmt::format("--shard {} is not allowed: it must be I/N, with N from 1 to {} and I from 0 to N-1", text,
                  number.rule.most));
  const std::size_t slash = text.find('/');
  if (slash == text.npos) throw InputError(error);
  Shard shard;
  try {
    shard = {number.parse(text.substr(0, slash)).h, number.parse(text.substr(slash + 1)).h};
  } catch (const InputError&) {
    throw InputError(error);
  }
  if (shard.index >= shard.count) throw InputError(error);
  return shard;
}

// Dealing in turn would give one shard every slow value of the list that changes fastest.
bool Shard::owns(std::int64_t ordinal) const {
  return (ordinal + (ordinal < count ? 0 : scatter(ordinal / count, count))) % count == index;
}

std::optional<Problem> ProblemCursor::next() {
  for (; table_ < grid_->problems.size(); ++table_, index_ = 0) {
    const Grid::Problems& table = grid_->problems[table_];
    for (const std::int64_t size = table.product.size(); index_ < size;) {
      const Problem problem = grid_->problem(table, index_++);
      if (is_new(problem) && shard_.owns(distinct_++)) return problem;
    }
  }
  return {};
}

bool ProblemCursor::is_new(const Problem& problem) {
  if (distinct_ > std::ssize(seen_) * 7 / 8) {
    for (const std::uint64_t hash : std::exchange(seen_, std::vector<std::uint64_t>(seen_.size() * 3 / 2))) {
      if (hash != 0) slot_of(seen_, hash) = hash;
    }
  }
  const std::string_view name = problem.type().name;
  const std::span<const Value> values = problem.record().values();
  const std::uint64_t hash =
      XXH64(values.data(), values.size_bytes(), XXH64(name.data(), name.size(), 0)) | 1;
  return std::exchange(slot_of(seen_, hash), hash) == 0;
}

template <class Visit>
void SweepPlan::visit_sample(std::int64_t most, Visit visit) const {
  const std::int64_t stride = ceil_div(combinations_, most);
  for (const Grid::Problems& table : grid_.problems) {
    for (std::int64_t first = 0, size = table.product.size(); first < size; first += stride) {
      const std::int64_t width = std::min(stride, size - first);
      visit(grid_.problem(table, first + scatter(first, width)), width);
    }
  }
}

SweepPlan::SweepPlan(Grid grid, Shard shard) : grid_(std::move(grid)), shard_(shard) {
  double least_measurements = 0;
  for (const auto& [type, product] : grid_.problems) {
    combinations_ += product.size();
    least_measurements += product.size() * std::max<double>(grid_.blueprint_count(*type), 1);
  }
  require_within_limit(least_measurements);
  if (is_exact()) {
    for (ProblemCursor cursor = problems(); cursor.next();) ++problem_count_;
  } else {
    visit_sample(checked_first, [](const Problem&, std::int64_t) {});
    problem_count_ = ceil_div(combinations_, shard_.count);
  }
}

std::vector<WeightedProblem> SweepPlan::sample(std::int64_t most) const {
  std::vector<WeightedProblem> sample;
  if (is_exact() && problem_count_ <= most) {
    for (ProblemCursor cursor = problems(); const auto problem = cursor.next();)
      sample.push_back({*problem, 1});
  } else {
    visit_sample(most, [&](const Problem& problem, std::int64_t width) {
      sample.push_back({problem, static_cast<double>(width) * problem_count_ / combinations_});
    });
  }
  return sample;
}

std::int64_t SweepPlan::blueprint_count(const Problem& problem, const Hardware& hardware) const {
  const std::int64_t listed = grid_.blueprint_count(problem.type());
  return listed > 0 ? listed : std::ssize(operation_of(problem).space(problem, hardware));
}

bool SweepPlan::has_blueprint(const Problem& problem, const Hardware& hardware,
                              const std::string& blueprint) const {
  const auto listed = grid_.blueprints.find(problem.type().name);
  if (listed == grid_.blueprints.end()) {
    return std::ranges::count(operation_of(problem).space(problem, hardware), blueprint, &Blueprint::text) >
           0;
  }
  const Words words = split_words(blueprint);
  return std::ranges::any_of(listed->second, [&](const Product& table) { return table.contains(words); });
}

void SweepPlan::require_within_limit(const Hardware& hardware) const {
  double measurements = 0;
  visit_sample(64, [&](const Problem& problem, std::int64_t width) {
    measurements += static_cast<double>(width) * blueprint_count(problem, hardware);
  });
  require_within_limit(measurements);
}

void SweepPlan::require_within_limit(double measurements) const {
  if (measurements <= max_measurements) return;
  throw InputError(fmt::format(
      "{}: the grid is too large: problems times blueprints come to {:.3g} or more, and the limit is {} "
      "measurements",
      grid_.path, measurements, max_measurements));
}

}  // namespace tilesweep::sweeps
