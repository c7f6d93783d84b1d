#include "tilesweep/sweeps/history.hpp"

#include <algorithm>
#include <set>

#include "tilesweep/db/reader.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

/// Each problem is compared with all of them, so their number is bounded: for each operation of a database,
/// and for this run.
constexpr std::ptrdiff_t most_winners = 4096;

PastWinner past_winner(const Problem& problem, const std::string& blueprint) {
  return {problem, Blueprint(operation_of(problem).blueprint_schema(), split_words(blueprint))};
}

}  // namespace

void History::read(const std::filesystem::path& database, const Grid& grid, const std::string& model) {
  const db::Reader reader(database);
  std::set<std::string_view> names;
  for (const Grid::Problems& table : grid.problems) names.insert(table.type->name);
  for (const std::string_view name : names) {
    std::vector<db::Winner> earlier = reader.earlier_winners(name, grid.cache);
    const auto others = std::stable_partition(
        earlier.begin(), earlier.end(), [&](const db::Winner& winner) { return winner.device == model; });
    for (const db::Winner& winner : std::span(earlier.begin(), others))
      earlier_.emplace(winner.problem, winner.blueprint);
    const double step = std::max(1.0, static_cast<double>(earlier.size()) / most_winners);
    for (std::size_t taken = 0, i = 0; i < earlier.size(); i = static_cast<std::size_t>(++taken * step)) {
      try {
        winners_.push_back(past_winner(parse_problem(earlier[i].problem), earlier[i].blueprint));
      } catch (const InputError&) {
        // It has a key or a value that the operation has since lost.
        continue;
      }
    }
  }
}

void History::add(const Problem& problem, const std::string& blueprint) {
  winners_.insert(winners_.begin(), past_winner(problem, blueprint));
  if (++own_ > most_winners) winners_.erase(winners_.begin() + --own_);
}

std::vector<std::string> History::seeds(const Problem& problem) const {
  std::vector<std::string> texts;
  for (const Blueprint& seed : nearest_winners(problem, winners_)) texts.push_back(seed.text());
  return texts;
}

std::string History::earlier_winner(const Problem& problem) const {
  const auto found = earlier_.find(problem.text());
  return found == earlier_.end() ? "" : found->second;
}

}  // namespace tilesweep::sweeps
