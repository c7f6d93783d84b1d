#pragma once

#include <optional>
#include <span>
#include <string>

#include "tilesweep/kernels/operation.hpp"

namespace tilesweep {

/// Checks launchers against the float64 reference, on seeded random inputs, with a poisoned output and
/// workspace, and guard bands around every buffer. The device must outlive it. Any call may throw
/// OutOfMemory.
class Verifier {
 public:
  struct Subject {
    const Launcher* launcher;
    std::size_t workspace_bytes;
  };
  struct Finding {
    /// What is wrong, or nothing where all is right.
    std::optional<std::string> fault;
    /// Of that one launch, with warm caches and the cost of timing it: good for planning only.
    double rough_us;
  };

  explicit Verifier(Device& device);
  Verifier(Device& device, const Operation& operation, const Problem& problem,
           Alignment alignment = Alignment::vector);
  ~Verifier();

  /// Computes the reference, in the last problem's memory where that is enough. With Alignment::element,
  /// every input and the output start one element past a 16-byte boundary.
  void set_problem(const Operation& operation, const Problem& problem, Alignment alignment);

  /// Launches each subject once, and reads all verdicts back together.
  std::vector<Finding> check_all(std::span<const Subject> subjects);
  std::optional<std::string> check(const Launcher& launcher, std::size_t workspace_bytes);

  /// The workspace that subjects get. Others may use it between checks; it moves only when it must grow.
  void* reserve_workspace(std::size_t bytes);
  /// Gives the device memory back, until the next set_problem().
  void release();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilesweep
