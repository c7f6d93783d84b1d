#include "tilesweep/kernels/conv_transpose2d/sequence.hpp"

#include <fmt/format.h>

#include <array>

namespace tilesweep::conv {
namespace {

struct SequenceLauncher final : Launcher {
  void launch(const Arguments& arguments, Stream stream) const override {
    const Operands operands = operands_of(arguments, bias);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      alignas(16) std::array<std::byte, Step::max_params_bytes> params;
      std::memcpy(params.data(), steps[i].params.data(), steps[i].params.size());
      std::memcpy(params.data(), &operands, sizeof(operands));
      kernels[i]->launch(std::get<LaunchShape>(steps[i].shape), params.data(), stream);
    }
  }

  bool bias = false;
  std::vector<Step> steps;
  std::vector<std::shared_ptr<const Kernel>> kernels;
};

struct Sequence final : Recipe {
  std::string identity() const override {
    std::string text = std::to_string(variant);
    for (const Step& step : steps) {
      const auto& shape = std::get<LaunchShape>(step.shape);
      text += fmt::format(" {}({}) {}x{}x{}", step.kernel.entry, fmt::join(step.kernel.config, ","),
                          shape.cubes_x, shape.cubes_y, shape.units);
    }
    return text;
  }

  std::vector<KernelSpec> kernels() const override {
    std::vector<KernelSpec> specs;
    specs.reserve(steps.size());
    for (const Step& step : steps) specs.push_back(step.kernel);
    return specs;
  }

  LaunchShape shape() const override { return std::get<LaunchShape>(steps.back().shape); }
  std::size_t workspace_bytes() const override { return workspace; }

  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    auto launcher = std::make_unique<SequenceLauncher>();
    launcher->bias = bias;
    launcher->steps = steps;
    for (const Step& step : steps) launcher->kernels.push_back(device.load(step.kernel));
    return launcher;
  }

  bool bias = false;
  std::vector<Step> steps;
  std::int64_t variant = 0;
  std::size_t workspace = 0;
};

}  // namespace

Refusal refuse_workspace(std::int64_t bytes, std::size_t available) {
  return over_limit(bytes, "bytes of workspace", static_cast<std::int64_t>(available));
}

Resolved make_sequence(const Request& request, std::vector<Step> steps, std::int64_t variant,
                       std::int64_t workspace_bytes) {
  for (const Step& step : steps) {
    if (const auto* refusal = std::get_if<Refusal>(&step.shape)) return *refusal;
  }
  if (static_cast<std::size_t>(workspace_bytes) > request.conditions.max_workspace_bytes) {
    return refuse_workspace(workspace_bytes, request.conditions.max_workspace_bytes);
  }
  auto sequence = std::make_unique<Sequence>();
  sequence->bias = request.problem.bias;
  sequence->steps = std::move(steps);
  sequence->variant = variant;
  sequence->workspace = workspace_bytes;
  return sequence;
}

}  // namespace tilesweep::conv
