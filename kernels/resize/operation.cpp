#include "tilesweep/kernels/resize/operation.hpp"

#include "tilesweep/kernels/resize/job.hpp"
#include "tilesweep/kernels/resize/reference.hpp"
#include "tilesweep/kernels/sources.hpp"

namespace tilesweep {
namespace {

using resize::Direction;

class ResizeOperation final : public Operation {
 public:
  ResizeOperation(const ProblemType& type, Direction direction) : type_(type), direction_(direction) {}

  const ProblemType& problem_type() const override { return type_; }
  const Schema& blueprint_schema() const override { return schema_of<ResizeBlueprint>(); }
  std::string kernel_hash() const override { return source_hash("kernels/resize"); }

  std::vector<Blueprint> space(const Problem& problem, const Hardware& hardware) const override {
    std::vector<Blueprint> blueprints;
    for (const ResizeBlueprint& typed : blueprint_space(job(problem), hardware))
      blueprints.push_back(Record::of(typed));
    return blueprints;
  }

  OrRefusal<std::unique_ptr<Recipe>> resolve(const Problem& problem, const Blueprint& blueprint,
                                             const Hardware& hardware,
                                             const Conditions& conditions) const override {
    const auto typed = blueprint.as<ResizeBlueprint>();
    return hardware.is_cpu() ? cpu_recipe(job(problem), typed, hardware)
                             : gpu_recipe(job(problem), typed, hardware, conditions.alignment);
  }

  void reference(Device& device, const Problem& problem, const void* const* inputs,
                 double* output) const override {
    resize::compute_reference(device, problem.as<ResizeProblem>(), direction_, inputs[0], output);
  }

  std::vector<KernelSpec> reference_kernels() const override { return {resize::reference_kernel()}; }

  bool is_exact(const Problem& problem) const override { return job(problem).copies(); }

 private:
  resize::Job job(const Problem& problem) const { return {problem.as<ResizeProblem>(), direction_}; }

  const ProblemType& type_;
  Direction direction_;
};

}  // namespace

const Operation& resize_operation() {
  static const ResizeOperation operation(ResizeProblem::type(), Direction::forward);
  return operation;
}

const Operation& resize_backward_operation() {
  static const ResizeOperation operation(ResizeBackwardProblem::type(), Direction::backward);
  return operation;
}

}  // namespace tilesweep
