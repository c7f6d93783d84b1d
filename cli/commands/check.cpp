#include "tilesweep/tuner/check/check.hpp"

#include <algorithm>

#include "../problem_options.hpp"
#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/tuner/check/samples.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string problem;
  std::string device;
  int blueprints = 3;
};

struct Tally {
  int right = 0;
  int refused = 0;
  int failed = 0;

  void add(const Problem& problem, std::span<const CheckedLaunch> launches) {
    const bool any_failed = std::ranges::any_of(launches, &CheckedLaunch::failed);
    fmt::print("{:<6} {}\n", any_failed ? "FAILED" : "ok", problem.text());
    for (const CheckedLaunch& launch : launches) {
      ++(launch.failed() ? failed : launch.status == Status::ok ? right : refused);
      if (launch.status == Status::ok) continue;
      fmt::print("  {}: {}{}: {}\n", choice_name(launch.status), launch.blueprint.text(),
                 launch.alignment == Alignment::element ? " (unaligned)" : "", launch.message);
    }
    // A fault on the GPU may abort the process, and the last line then shows how far it came.
    std::fflush(stdout);
  }
};

Exit run(const Options& options) {
  std::vector<Problem> named;
  if (!options.problem.empty()) named.push_back(parse_problem(options.problem));
  const auto device = open_device(options.device);
  const DeviceInfo& info = device->info();
  fmt::print("{}: {} ({}), {}, {}\n", info.name, info.hardware.model, info.hardware.architecture, info.driver,
             info.compiler);
  Tally tally;
  for (const RegisteredOperation& entry : operations()) {
    if (!named.empty() && &operation_of(named.front()) != &entry.operation) continue;
    check_device(*device, entry, named.empty() ? sample_problems(entry.operation) : named, options.blueprints,
                 std::bind_front(&Tally::add, &tally));
  }
  fmt::print("{} launches match the reference, {} were refused, {} failed\n", tally.right, tally.refused,
             tally.failed);
  return tally.failed == 0 ? Exit::done : Exit::check_failed;
}

const Command command("check", "Compare a device's results with the float64 reference",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        add_problem(app, options->problem)
                            ->required(false)
                            ->description("One problem, in place of the built-in ones");
                        add_device(app, options->device);
                        app.add_option("--blueprints", options->blueprints,
                                       "How many to try on each problem, besides the strategies' own")
                            ->check(CLI::Range(0, 100'000))
                            ->capture_default_str();
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
