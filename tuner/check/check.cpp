#include "tilesweep/tuner/check/check.hpp"

#include <algorithm>

#include "tilesweep/tuner/check/samples.hpp"
#include "tilesweep/tuner/measure/compile_pool.hpp"
#include "tilesweep/tuner/measure/verify.hpp"
#include "tilesweep/tuner/selector.hpp"

namespace tilesweep {
namespace {

std::vector<CheckedLaunch> choose_launches(const RegisteredOperation& entry, const Problem& problem,
                                           const Hardware& hardware, std::size_t blueprints, unsigned seed) {
  std::vector<CheckedLaunch> launches;
  const auto add = [&](const Blueprint& blueprint, bool required) {
    if (std::ranges::count(launches, blueprint, &CheckedLaunch::blueprint) != 0) return;
    launches.push_back({.blueprint = blueprint, .alignment = Alignment::vector, .required = required});
  };
  add(entry.intent(Intent::throughput, problem, hardware), true);
  add(entry.intent(Intent::latency, problem, hardware), true);
  add(select(problem, Strategy{}, hardware).blueprint, false);
  for (const Blueprint& blueprint : spread_of(entry.operation.space(problem, hardware), blueprints, seed)) {
    add(blueprint, false);
  }
  launches.push_back(
      {.blueprint = launches.front().blueprint, .alignment = Alignment::element, .required = true});
  return launches;
}

void judge(Device& device, Verifier& verifier, const OrRefusal<std::unique_ptr<Recipe>>& resolved,
           CheckedLaunch& launch) {
  const auto fail = [&](Status status, const std::string& message) {
    launch.status = status;
    launch.message = message;
  };
  if (const auto* refusal = std::get_if<Refusal>(&resolved)) return fail(Status::refused, refusal->reason);
  const Recipe& recipe = *std::get<0>(resolved);
  try {
    const auto loaded = recipe.load(device);
    if (const auto* refusal = std::get_if<Refusal>(&loaded)) return fail(Status::refused, refusal->reason);
    if (const auto fault = verifier.check(*std::get<0>(loaded), recipe.workspace_bytes()))
      fail(Status::wrong, *fault);
  } catch (const CompileError& error) {
    fail(Status::compile_error, error.what());
  }
}

}  // namespace

void check_device(Device& device, const RegisteredOperation& operation, std::span<const Problem> problems,
                  std::size_t blueprints,
                  const std::function<void(const Problem&, std::span<const CheckedLaunch>)>& report) {
  const Hardware& hardware = device.hardware();
  const auto resolve = [&](const Problem& problem, const CheckedLaunch& launch) {
    return operation.operation.resolve(problem, launch.blueprint, hardware, {launch.alignment});
  };
  CompilePool pool(device);
  std::vector<std::vector<CheckedLaunch>> plan;
  for (const Problem& problem : problems) {
    plan.push_back(choose_launches(operation, problem, hardware, blueprints, plan.size()));
    for (const CheckedLaunch& launch : plan.back()) {
      const auto resolved = resolve(problem, launch);
      if (resolved.index() == 0) pool.submit(std::get<0>(resolved)->kernels(), CompilePool::now);
    }
  }

  Verifier verifier(device);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    for (const Alignment alignment : {Alignment::vector, Alignment::element}) {
      verifier.set_problem(operation.operation, problems[i], alignment);
      for (CheckedLaunch& launch : plan[i]) {
        if (launch.alignment == alignment) judge(device, verifier, resolve(problems[i], launch), launch);
      }
    }
    report(problems[i], plan[i]);
  }
}

}  // namespace tilesweep
