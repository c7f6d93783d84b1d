#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>

#include "tilesweep/cost_model/conv_transpose2d.hpp"
#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/selector.hpp"

namespace tilesweep {

/// A workspace has this much to spare, so that a launch can align it.
inline constexpr std::size_t workspace_margin = 256;

struct PlanOptions {
  Strategy strategy{};
  /// "cpu", "cuda:N" or "hip:N"; "" is the first GPU, else the CPU.
  std::string device{};
  Table table = default_table();
  std::size_t max_workspace_bytes = Conditions{}.max_workspace_bytes + workspace_margin;
};

/// A problem that is ready to launch. Copies share their kernels; keep one until its launches have finished.
class Plan {
 public:
  /// Does all choosing, compiling and loading. A typed problem such as ResizeProblem converts to a Problem,
  /// and parse_problem() reads the text form. Throws InputError for a bad problem, strategy or device, or a
  /// forced blueprint that the device refuses; std::runtime_error for any other failure.
  explicit Plan(const Problem& problem, const PlanOptions& options = {});
  /// On a device that is already open, in place of `options.device`.
  Plan(const Problem& problem, std::shared_ptr<Device> device, const PlanOptions& options = {});

  const Problem& problem() const;
  Device& device() const;
  const Selection& selection() const;
  /// The scratch memory that a launch needs on the device, at any alignment. Often 0.
  std::size_t workspace_bytes() const;

  /// Enqueues the work on `stream`; on the CPU it is done on return. `inputs` are the input, then the weight
  /// and the bias where the problem has them. Buffers are dense, on the plan's device, and aligned at least
  /// to their element; 16 bytes is faster. Allocates nothing, never waits, can be captured in a graph, and is
  /// safe from many threads, each with a workspace of its own. Throws InputError for a bad pointer.
  void launch(std::span<const void* const> inputs, void* output, void* workspace, Stream stream) const;
  void launch(std::initializer_list<const void*> inputs, void* output, void* workspace = nullptr,
              Stream stream = nullptr) const {
    launch(std::span(inputs.begin(), inputs.size()), output, workspace, stream);
  }

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tilesweep
