#include "tilesweep/sweeps/precompile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "tilesweep/kernels/backends/compiler.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"
#include "tilesweep/sweeps/plan.hpp"
#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/selector.hpp"

namespace tilesweep::sweeps {
namespace {

/// Each model that the table names, and one that it does not. Cards and their partitions differ in their
/// multiprocessors, to which the intents respond in powers of two.
std::vector<Hardware> possible_devices(const Table& table, std::string_view architecture) {
  Hardware hardware = typical_hardware(architecture);
  std::set<std::string> models{hardware.model};
  for (const TableSection& section : table.sections()) {
    if (section.architecture == architecture) models.insert(section.device);
  }
  std::vector<Hardware> devices;
  const std::int64_t most = 2 * hardware.multiprocessors;
  for (const std::string& model : models) {
    hardware.model = model;
    for (hardware.multiprocessors = most; hardware.multiprocessors >= 4; hardware.multiprocessors /= 2)
      devices.push_back(hardware);
  }
  return devices;
}

void add_kernels(const Problem& problem, const Blueprint& blueprint, const Hardware& hardware,
                 Alignment alignment, Kernels& kernels) {
  const auto resolved = operation_of(problem).resolve(problem, blueprint, hardware, {alignment});
  const auto* recipe = std::get_if<0>(&resolved);
  if (recipe == nullptr) return;
  for (const KernelSpec& spec : (*recipe)->kernels()) {
    if (std::ranges::find(kernels, spec) == kernels.end()) kernels.push_back(spec);
  }
}

}  // namespace

Kernels kernels_of_plans(const Grid& grid, const Table& table, std::string_view architecture) {
  const std::vector<Hardware> devices = possible_devices(table, architecture);
  Kernels kernels;
  ProblemCursor problems(grid, {});
  while (const std::optional<Problem> problem = problems.next()) {
    for (const Hardware& hardware : devices) {
      const Blueprint pick = select(*problem, Strategy::table, hardware, table).blueprint;
      for (const Alignment alignment : {Alignment::vector, Alignment::element})
        add_kernels(*problem, pick, hardware, alignment, kernels);
    }
  }
  return kernels;
}

Kernels kernels_of_sweep(const Grid& grid, const Table& table, std::string_view architecture) {
  const Hardware hardware = typical_hardware(architecture);
  const SweepPlan plan(grid, {});
  plan.require_within_limit(hardware);
  Kernels kernels;
  ProblemCursor problems = plan.problems();
  while (const std::optional<Problem> problem = problems.next()) {
    const auto add = [&](const Blueprint& blueprint) {
      add_kernels(*problem, blueprint, hardware, Alignment::vector, kernels);
    };
    for (const Strategy::Kind kind : {Strategy::table, Strategy::throughput, Strategy::latency})
      add(select(*problem, kind, hardware, table).blueprint);
    const Operation& operation = operation_of(*problem);
    const std::int64_t listed = grid.blueprint_count(problem->type());
    if (listed == 0) std::ranges::for_each(operation.space(*problem, hardware), add);
    for (std::int64_t index = 0; index < listed; ++index) {
      for (const Words& words : grid.blueprint_range(problem->type(), index, index + 1))
        add(Blueprint(operation.blueprint_schema(), words));
    }
  }
  return kernels;
}

void precompile(const Kernels& kernels, std::string_view architecture, const std::filesystem::path& folder) {
  Compiler compiler(architecture, folder);
  if (const Refusal* missing = compiler.missing()) {
    throw std::runtime_error(fmt::format("cannot compile for {}: {}", architecture, missing->reason));
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index; (index = next++) < kernels.size();) {
      compiler.compile(kernels[index]);
      if (!compiler.is_on_disk(kernels[index]))
        throw InputError(fmt::format("cannot write to the folder '{}'", folder.string()));
    }
  };
  std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace tilesweep::sweeps
