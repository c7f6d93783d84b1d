#pragma once

#include <optional>
#include <string>

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

/// Checks launchers of one problem against the float64 reference, on seeded random inputs, with a poisoned
/// output and guard bands. The device and the operation must outlive it.
class Verifier {
 public:
  /// With Alignment::element, every input and the output start one element past a 16-byte boundary.
  /// Throws OutOfMemory.
  Verifier(Device& device, const Operation& operation, const Problem& problem,
           Alignment alignment = Alignment::vector);
  ~Verifier();

  /// Launches once. Says what is wrong, or nothing where all is right. Throws OutOfMemory.
  std::optional<std::string> check(const Launcher& launcher, std::size_t workspace_bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilesweep
