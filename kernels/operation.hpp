#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tilesweep/cost_model/problem.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// The buffers of one launch. `inputs` follows Tensors::inputs; `workspace` is aligned to 256 bytes.
struct Arguments {
  const void* const* inputs;
  void* output;
  void* workspace = nullptr;
};

/// What every input and the output is aligned to: 16 bytes, or only the size of an element.
enum class Alignment { vector, element };

/// A recipe that is compiled and loaded.
class Launcher {
 public:
  virtual ~Launcher() = default;
  /// Allocates nothing, never waits, can be captured in a graph, and is safe from many threads.
  virtual void launch(const Arguments& arguments, Stream stream) const = 0;
};

/// A blueprint resolved for one problem on one device model. It needs no device.
class Recipe {
 public:
  virtual ~Recipe() = default;
  /// Recipes of one problem with equal identities launch the same thing.
  virtual std::string identity() const = 0;
  /// What load() compiles, so that it can be done ahead.
  virtual std::vector<KernelSpec> kernels() const = 0;
  /// Of the last kernel, where that does most of the work. The fit of a table learns from it.
  virtual LaunchShape shape() const { return {}; }
  virtual std::size_t workspace_bytes() const { return 0; }
  /// Refuses only where a vendor library is missing or declines. Throws CompileError and OutOfMemory.
  virtual OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const = 0;
};

/// What the caller of a launch can offer.
struct Conditions {
  Alignment alignment = Alignment::vector;
  std::size_t max_workspace_bytes = std::size_t{256} << 20;
};

/// All that the layers above know of an operation. It launches what it is told, and chooses nothing.
class Operation {
 public:
  virtual ~Operation() = default;

  virtual const ProblemType& problem_type() const = 0;
  virtual const Schema& blueprint_schema() const = 0;
  /// Changes with the operation's device source and with the host code that shapes its launches.
  virtual std::string kernel_hash() const = 0;

  /// The blueprints that a sweep tries where its grid names none.
  virtual std::vector<Blueprint> space(const Problem& problem, const Hardware& hardware) const = 0;
  /// The blueprint exactly as given, or why not. What resolves for Alignment::vector also resolves for
  /// Alignment::element, with no more workspace.
  virtual OrRefusal<std::unique_ptr<Recipe>> resolve(const Problem& problem, const Blueprint& blueprint,
                                                     const Hardware& hardware,
                                                     const Conditions& conditions) const = 0;

  /// Computes the float64 result on the device's own stream, in the order of the output's memory.
  virtual void reference(Device& device, const Problem& problem, const void* const* inputs,
                         double* output) const = 0;
  /// What reference() compiles, so that it can be done ahead.
  virtual std::vector<KernelSpec> reference_kernels() const { return {}; }
  /// Whether the output must equal the reference, with no tolerance.
  virtual bool is_exact(const Problem& /*problem*/) const { return false; }
};

}  // namespace tilesweep
