#include "../facts.hpp"
#include "../problem_options.hpp"
#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/tilesweep.hpp"
#include "tilesweep/tuner/measure/tuner.hpp"

namespace tilesweep::cli {
namespace {

struct Options : LaunchOptions {
  bool warm = false;
  bool json = false;
};

double thousandths(double value) { return std::round(value * 1e3) / 1e3; }

Exit run(const Options& options) {
  const Problem problem = parse_problem(options.problem);
  const Strategy strategy = Strategy::parse(options.strategy);
  const std::shared_ptr<Device> device = open_device(options.device);
  const Selection selection = Plan(problem, device, {strategy}).selection();

  const CacheMode cache = options.warm ? CacheMode::warm : CacheMode::cold;
  Tuner tuner(device, {.cache = cache});
  const Measurement result =
      tuner.tune(operation_of(problem), {.problem = problem, .finalists = {selection.blueprint}})
          .front()
          .measurement;
  if (result.status == Status::refused) throw InputError(problem.text() + " is refused: " + result.message);
  if (result.status == Status::compile_error) throw CompileError(result.message);
  if (result.status != Status::ok) {
    fmt::print(stderr, "tilesweep: {} is wrong: {}\n", selection.blueprint.text(), result.message);
    return Exit::check_failed;
  }
  if (result.noisy) fmt::print(stderr, "tilesweep: the time is noisy: {}\n", result.message);

  const double floor = floor_us(problem.work(), tuner.ceilings());
  print_facts({{"problem", problem.text()},
               {"device", device->info().name},
               {"model", device->hardware().model},
               {"blueprint", selection.blueprint.text()},
               {"origin", selection.origin},
               {"cache", choice_name(cache)},
               {"time_us", thousandths(result.time_us)},
               {"noise", thousandths(result.noise)},
               {"gb_s", thousandths(static_cast<double>(problem.work().bytes()) / result.time_us / 1e3)},
               {"floor_us", thousandths(floor)},
               {"efficiency", thousandths(floor / result.time_us)}},
              options.json);
  return Exit::done;
}

const Command command("bench", "Verify and time one problem: microseconds, GB/s, and the share of the floor",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        options->add_to(app);
                        app.add_flag("--warm", options->warm,
                                     "Reuse the same buffers, so that they stay in cache");
                        app.add_flag("--json", options->json, "Print a JSON object");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
