#pragma once

#include <atomic>
#include <string>

#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

/// One plan's place in the grid file that $TILESWEEP_PROBLEM_LOG names. It does nothing where that is unset.
class ProblemLog {
 public:
  /// Throws InputError where the file cannot be written.
  explicit ProblemLog(const Problem& problem);

  /// The first call adds the problem, unless the file has it already. Allocates nothing.
  void launched() const {
    if (pending_.load(std::memory_order_relaxed) && pending_.exchange(false)) append();
  }

 private:
  void append() const;

  std::string path_;
  std::string table_;
  mutable std::atomic<bool> pending_ = false;
};

}  // namespace tilesweep
