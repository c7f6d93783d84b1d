#pragma once

#include <string>
#include <vector>

#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/cost_model/measurement.hpp"
#include "tilesweep/cost_model/problem.hpp"

namespace tilesweep {

struct SweptResult {
  /// An index into SweptOperation::blueprints.
  int blueprint = 0;
  Status status = Status::ok;
  double time_us = 0;
  double noise = 0;
};

struct SweptProblem {
  Problem problem;
  SweptResult winner;
  /// Of every status, the winner included.
  std::vector<SweptResult> results;
};

/// What sweeps found for one operation on one device model. Only problems that have a winner are in it.
struct SweptOperation {
  Hardware hardware;
  std::string operation;
  std::string kernel_hash;
  CacheMode cache = CacheMode::cold;
  std::vector<std::string> blueprints;
  /// In the order of their keys' values.
  std::vector<SweptProblem> problems;
};

}  // namespace tilesweep
