// Running one problem on any device, with values on the host in NCHW order.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::testing {

using Values = std::vector<double>;

struct Case {
  Problem problem;
  std::vector<Values> inputs;
  Values expected;
};

/// Every case of tests/golden/OPERATION.jsonl, in both layouts and all three types.
std::vector<Case> golden_cases(std::string_view operation);

/// Zero-mean inputs that fill the type's mantissa.
std::vector<Values> random_inputs(const Problem& problem, std::uint64_t seed);

/// The operation's float64 reference, computed on `device`.
Values reference(Device& device, const Problem& problem, const std::vector<Values>& inputs);

/// Launches once, onto an output of NaNs. With Alignment::element, every buffer starts one element late.
OrRefusal<Values> launch(Device& device, const Problem& problem, const Blueprint& blueprint,
                         const std::vector<Values>& inputs, const Conditions& conditions = {});

/// The operations' tolerance, element by element. A refusal fails.
::testing::AssertionResult matches(const Problem& problem, const OrRefusal<Values>& actual,
                                   const Values& expected);

/// Opens a device, or returns null where there is none.
struct DeviceChoice {
  const char* name;
  std::shared_ptr<Device> (*open)();
};

inline void PrintTo(const DeviceChoice& choice, std::ostream* out) { *out << choice.name; }

/// The first GPU, or null.
std::shared_ptr<Device> first_gpu();

}  // namespace tilesweep::testing
