#include "../facts.hpp"
#include "../problem_options.hpp"
#include "tilesweep/tilesweep.hpp"

namespace tilesweep::cli {
namespace {

struct Options : LaunchOptions {
  bool json = false;
};

Exit run(const Options& options) {
  const Problem problem = parse_problem(options.problem);
  const Strategy strategy = Strategy::parse(options.strategy);
  const std::shared_ptr<Device> device = open_device(options.device);
  // Only a plan knows whether a vendor library that the pick needs is present.
  const Selection selection = Plan(problem, device, {strategy}).selection();
  print_facts({{"problem", problem.text()},
               {"device", device->info().name},
               {"model", device->hardware().model},
               {"blueprint", selection.blueprint.text()},
               {"source", std::string(name_of(selection.source))},
               {"scope", std::string(name_of(selection.scope))},
               {"origin", selection.origin}},
              options.json);
  return Exit::done;
}

const Command command("select", "Print the blueprint that a problem gets, and where it came from",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        options->add_to(app);
                        app.add_flag("--json", options->json, "Print a JSON object");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
