#include "../facts.hpp"
#include "../problem_options.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string problem;
  bool json = false;
};

Exit run(const Options& options) {
  const Problem problem = parse_problem(options.problem);
  const Work work = problem.work();
  print_facts({{"problem", problem.text()},
               {"read_bytes", work.read_bytes},
               {"written_bytes", work.written_bytes},
               {"bytes", work.bytes()},
               {"sector_bytes", work.sector_bytes},
               {"compute_ops", work.compute_ops}},
              options.json);
  return Exit::done;
}

const Command command("cost", "Print the bytes and the arithmetic that a problem needs",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        add_problem(app, options->problem);
                        app.add_flag("--json", options->json, "Print a JSON object");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
