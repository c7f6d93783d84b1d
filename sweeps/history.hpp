#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tuner/search/seeds.hpp"

namespace tilesweep::sweeps {

/// The winners of earlier runs, and of this one so far: the start of a guided search and of a budget.
class History {
 public:
  /// Adds a database's winners of the grid's operations, those of `model` first.
  void read(const std::filesystem::path& database, const Grid& grid, const std::string& model);
  void add(const Problem& problem, const std::string& blueprint);
  std::vector<std::string> seeds(const Problem& problem) const;

  /// The problem's latest winner on the model in the first database that has one, or "".
  std::string earlier_winner(const Problem& problem) const;
  void forget_earlier_winner(const Problem& problem) { earlier_.erase(problem.text()); }

 private:
  /// This run's come first, the latest foremost.
  std::vector<PastWinner> winners_;
  std::ptrdiff_t own_ = 0;
  std::unordered_map<std::string, std::string> earlier_;
};

}  // namespace tilesweep::sweeps
