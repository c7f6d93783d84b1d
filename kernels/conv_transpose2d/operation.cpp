#include "tilesweep/kernels/conv_transpose2d/operation.hpp"

#include <fmt/core.h>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/kernels/conv_transpose2d/algorithms.hpp"
#include "tilesweep/kernels/conv_transpose2d/reference.cuh"
#include "tilesweep/kernels/map.hpp"
#include "tilesweep/kernels/sources.hpp"

namespace tilesweep {

conv::Resolved conv::resolve(const Request& request) {
  const ConvAlgorithm algorithm = request.blueprint.algorithm;
  if (request.hardware.is_cpu()) {
    if (algorithm == ConvAlgorithm::direct) return resolve_on_cpu(request);
    return Refusal{
        fmt::format("algorithm={} needs a GPU; a CPU has algorithm=direct", choice_name(algorithm))};
  }
  if (algorithm == ConvAlgorithm::direct) return resolve_direct(request);
  return algorithm == ConvAlgorithm::gemm_col2im ? resolve_gemm_col2im(request)
                                                 : resolve_implicit_gemm(request);
}

namespace {

class ConvOperation final : public Operation {
 public:
  const ProblemType& problem_type() const override { return conv::Conv::type(); }
  const Schema& blueprint_schema() const override { return schema_of<ConvBlueprint>(); }
  std::string kernel_hash() const override { return source_hash("kernels/conv_transpose2d"); }

  std::vector<Blueprint> space(const Problem& problem, const Hardware& hardware) const override {
    std::vector<Blueprint> blueprints;
    for (const ConvBlueprint& blueprint : conv::space(problem.as<conv::Conv>(), hardware)) {
      blueprints.push_back(Record::of(blueprint));
    }
    return blueprints;
  }

  conv::Resolved resolve(const Problem& problem, const Blueprint& blueprint, const Hardware& hardware,
                         const Conditions& conditions) const override {
    return conv::resolve({problem.as<conv::Conv>(), blueprint.as<ConvBlueprint>(), hardware, conditions});
  }

  void reference(Device& device, const Problem& problem, const void* const* inputs,
                 double* output) const override {
    namespace reference = device::conv::reference;
    const auto p = problem.as<conv::Conv>();
    const auto along = [&](std::int64_t Extent::*axis) {
      const auto of = [&](const Extent& extent) { return static_cast<int>(extent.*axis); };
      return reference::Along{of(p.in),     of(p.out()),   of(p.kernel),
                              of(p.stride), of(p.padding), of(p.dilation)};
    };
    launch_map<reference::element>(
        device, reference_kernels().front(),
        reference::Params{problem.tensors().output.elements(), inputs[0], inputs[1],
                          p.bias ? inputs[2] : nullptr, output, static_cast<int>(p.dtype),
                          p.layout == Layout::nhwc, static_cast<int>(p.c), static_cast<int>(p.out_c),
                          static_cast<int>(p.groups), along(&Extent::h), along(&Extent::w)});
  }

  std::vector<KernelSpec> reference_kernels() const override {
    return {{.source = "kernels/conv_transpose2d/reference.cuh", .entry = "conv_reference"}};
  }
};

}  // namespace

const Operation& conv_transpose2d_operation() {
  static const ConvOperation operation;
  return operation;
}

}  // namespace tilesweep
