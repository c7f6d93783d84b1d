#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tuner/search/seeds.hpp"

namespace tilesweep::sweeps {

/// The winners that seed a guided search: those of earlier runs, and of this one so far.
class History {
 public:
  /// Adds a database's winners of the grid's operations, those of `model` first.
  void read(const std::filesystem::path& database, const Grid& grid, const std::string& model);
  void add(const Problem& problem, const std::string& blueprint);
  std::vector<std::string> seeds(const Problem& problem) const;

 private:
  /// This run's come first, the latest foremost.
  std::vector<PastWinner> winners_;
  std::ptrdiff_t own_ = 0;
};

}  // namespace tilesweep::sweeps
