#include <fmt/core.h>

#include <cstdint>
#include <future>

#include "tilesweep/tilesweep.hpp"
#include "tilesweep/tuner/autotune/autotune.hpp"
#include "tilesweep/tuner/problem_log.hpp"

namespace tilesweep {
namespace {

constexpr std::uintptr_t vector_bytes = 16;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// One blueprint, loaded for well aligned buffers and for the rest.
struct Variants {
  std::shared_ptr<const Launcher> vector;
  std::shared_ptr<const Launcher> element;
  std::size_t workspace_bytes = 0;
};

std::optional<Refusal> load(const Problem& problem, const Blueprint& blueprint, Device& device,
                            std::size_t max_workspace_bytes, Variants& variants) {
  variants = {};
  std::vector<std::unique_ptr<Recipe>> recipes;
  for (const Alignment alignment : {Alignment::vector, Alignment::element}) {
    auto resolved = operation_of(problem).resolve(problem, blueprint, device.hardware(),
                                                  {alignment, max_workspace_bytes});
    if (const Refusal* refusal = std::get_if<Refusal>(&resolved)) return *refusal;
    recipes.push_back(std::move(std::get<0>(resolved)));
  }
  if (recipes.back()->identity() == recipes.front()->identity()) recipes.pop_back();

  // Side by side. Loading waits for each, and meets any error again.
  std::vector<std::future<void>> compiling;
  for (const auto& recipe : recipes) {
    for (const KernelSpec& spec : recipe->kernels()) {
      if (!device.is_ready(spec))
        compiling.push_back(std::async(std::launch::async, [&device, spec] { device.compile(spec); }));
    }
  }
  for (const auto& recipe : recipes) {
    auto loaded = recipe->load(device);
    if (const Refusal* refusal = std::get_if<Refusal>(&loaded)) return *refusal;
    variants.element = std::move(std::get<0>(loaded));
    if (!variants.vector) variants.vector = variants.element;
  }
  variants.workspace_bytes = recipes.front()->workspace_bytes();
  return {};
}

[[noreturn]] void reject_pointer(const Tensor& tensor, const void* pointer) {
  if (pointer == nullptr) throw InputError(fmt::format("the {} is a null pointer", tensor.name));
  throw InputError(fmt::format("the {} is at {}; it must be aligned to its element, {} bytes", tensor.name,
                               pointer, element_bytes(tensor.dtype)));
}

std::uintptr_t checked_address(const Tensor& tensor, const void* pointer) {
  const std::uintptr_t address = address_of(pointer);
  if (address == 0 || (address & (element_bytes(tensor.dtype) - 1)) != 0) reject_pointer(tensor, pointer);
  return address;
}

}  // namespace

struct Plan::State {
  State(const Problem& problem, std::shared_ptr<Device> device, const PlanOptions& options)
      : problem(problem),
        tensors(problem.tensors()),
        log(problem),
        device(std::move(device)),
        selection(choose(options)) {}

  /// Leaves the choice loaded in `variants`.
  Selection choose(const PlanOptions& options) {
    const std::size_t usable = std::max(options.max_workspace_bytes, workspace_margin) - workspace_margin;
    const Gate gate = [&](const Blueprint& blueprint) {
      return load(problem, blueprint, *device, usable, variants);
    };
    if (options.strategy.kind == Strategy::autotune) {
      return autotune(problem, device, options.table, {.max_workspace_bytes = usable}, gate);
    }
    return select(problem, options.strategy, device->hardware(), options.table, gate);
  }

  Problem problem;
  Tensors tensors;
  ProblemLog log;
  std::shared_ptr<Device> device;
  Variants variants;
  Selection selection;
};

Plan::Plan(const Problem& problem, const PlanOptions& options)
    : Plan(problem, open_device(options.device), options) {}

Plan::Plan(const Problem& problem, std::shared_ptr<Device> device, const PlanOptions& options)
    : state_(std::make_shared<State>(problem, std::move(device), options)) {}

const Problem& Plan::problem() const { return state_->problem; }
Device& Plan::device() const { return *state_->device; }
const Selection& Plan::selection() const { return state_->selection; }

std::size_t Plan::workspace_bytes() const {
  const std::size_t bytes = state_->variants.workspace_bytes;
  return bytes == 0 ? 0 : bytes + workspace_margin;
}

void Plan::launch(std::span<const void* const> inputs, void* output, void* workspace, Stream stream) const {
  const Tensors& tensors = state_->tensors;
  if (inputs.size() != tensors.inputs.size()) {
    throw InputError(fmt::format("{} inputs were given; {} takes {}", inputs.size(), problem().text(),
                                 tensors.inputs.size()));
  }
  std::uintptr_t addresses = checked_address(tensors.output, output);
  for (std::size_t i = 0; i < inputs.size(); ++i) addresses |= checked_address(tensors.inputs[i], inputs[i]);
  if (workspace == nullptr && workspace_bytes() > 0) {
    throw InputError(
        fmt::format("the workspace is a null pointer; this plan needs {} bytes", workspace_bytes()));
  }
  auto* aligned = reinterpret_cast<void*>((address_of(workspace) + workspace_margin - 1) & -workspace_margin);
  const Variants& variants = state_->variants;
  (addresses % vector_bytes == 0 ? variants.vector : variants.element)
      ->launch({inputs.data(), output, aligned}, stream);
  state_->log.launched();
}

}  // namespace tilesweep
