#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {

struct CheckedLaunch {
  Blueprint blueprint;
  Alignment alignment;
  /// `ok`, `refused`, `wrong` or `compile_error`.
  Status status = Status::ok;
  std::string message;
  /// An intent, which must never be refused.
  bool required = false;

  bool failed() const { return status != Status::ok && (required || status != Status::refused); }
};

/// Compares launches with the float64 reference: the intents, the table's pick, `blueprints` more from the
/// operation's space, and one intent on poorly aligned buffers. Calls `report` after each problem.
void check_device(Device& device, const RegisteredOperation& operation, std::span<const Problem> problems,
                  std::size_t blueprints,
                  const std::function<void(const Problem&, std::span<const CheckedLaunch>)>& report);

}  // namespace tilesweep
