#include "tilesweep/tilesweep.h"

#include <cstdio>

#include "tilesweep/tilesweep.hpp"

struct tilesweep_plan {
  tilesweep::Plan plan;
  std::size_t input_count;
  std::string description;
};

namespace {

// Fixed in size, so that reporting a failure cannot fail.
thread_local std::array<char, 4096> last_error{};

int fail(int code, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return code;
}

int guarded(const auto& body) noexcept {
  try {
    body();
    return 0;
  } catch (const tilesweep::InputError& error) {
    return fail(2, error.what());
  } catch (const std::exception& error) {
    return fail(3, error.what());
  }
}

void require(const void* pointer, const char* name) {
  if (pointer == nullptr) throw tilesweep::InputError(std::string(name) + " is a null pointer");
}

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

int tilesweep_plan_create(const char* problem, const char* strategy, const char* device,
                          tilesweep_plan** plan) {
  return guarded([&] {
    require(plan, "plan");
    *plan = nullptr;
    require(problem, "problem");
    const tilesweep::Plan made(tilesweep::parse_problem(problem),
                               {tilesweep::Strategy::parse(or_empty(strategy)), or_empty(device)});
    *plan = new tilesweep_plan{made, made.problem().tensors().inputs.size(), made.selection().describe()};
  });
}

size_t tilesweep_plan_workspace_bytes(const tilesweep_plan* plan) {
  return plan != nullptr ? plan->plan.workspace_bytes() : 0;
}

int tilesweep_plan_output_shape(const tilesweep_plan* plan, int64_t shape[4]) {
  return guarded([&] {
    require(plan, "plan");
    require(shape, "shape");
    const tilesweep::Tensor output = plan->plan.problem().tensors().output;
    for (std::size_t axis = 0; axis < 4; ++axis) shape[axis] = output.shape.at(axis);
  });
}

int tilesweep_plan_launch(const tilesweep_plan* plan, const void* const* inputs, void* output,
                          void* workspace, void* stream) {
  return guarded([&] {
    require(plan, "plan");
    require(inputs, "inputs");
    plan->plan.launch(std::span(inputs, plan->input_count), output, workspace, stream);
  });
}

const char* tilesweep_plan_describe(const tilesweep_plan* plan) {
  return plan != nullptr ? plan->description.c_str() : "";
}

void tilesweep_plan_destroy(tilesweep_plan* plan) { delete plan; }

const char* tilesweep_last_error() { return last_error.data(); }
