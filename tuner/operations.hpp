#pragma once

#include <array>
#include <span>
#include <string_view>

#include "tilesweep/kernels/operation.hpp"
#include "tilesweep/tuner/features.hpp"

namespace tilesweep {

enum class Intent { throughput, latency };

/// Numbers that bear on the time of a launch on a GPU, from which the fit of a table learns.
using LaunchTraits = std::array<float, 24>;

/// An operation, and the rule that resolves an intent to a blueprint that the hardware can always launch.
struct RegisteredOperation {
  const Operation& operation;
  Blueprint (*intent)(Intent, const Problem&, const Hardware&);
  DerivedFeatures features{};
  LaunchTraits (*traits)(const Problem&, const Blueprint&, const Hardware&, const Recipe&) = nullptr;
};

std::span<const RegisteredOperation> operations();

/// Throws InputError, suggesting the nearest name.
const RegisteredOperation& find_operation(std::string_view name);

inline const Operation& operation_of(const Problem& problem) {
  return find_operation(problem.type().name).operation;
}

inline Blueprint resolve_intent(Intent intent, const Problem& problem, const Hardware& hardware) {
  return find_operation(problem.type().name).intent(intent, problem, hardware);
}

/// The text form before it is checked: "resize c=3 in=8x8 ...". Both throw InputError.
struct ProblemWords {
  const ProblemType& type;
  Words words;
};
ProblemWords split_problem(std::string_view text);
Problem parse_problem(std::string_view text);

}  // namespace tilesweep
