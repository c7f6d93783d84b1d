#include "tilesweep/sweeps/precompile.hpp"

#include <fmt/core.h>

#include "../command.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string grid;
  std::string architecture;
  std::string output;
  std::string table;
  bool sweep = false;
};

Exit run(const Options& options) {
  const std::string architecture = lower_case(options.architecture);
  const auto gather = options.sweep ? sweeps::kernels_of_sweep : sweeps::kernels_of_plans;
  const sweeps::Kernels kernels =
      gather(sweeps::read_grid(options.grid), load_table(options.table), architecture);
  sweeps::precompile(kernels, architecture, options.output);
  fmt::print("{} kernels for {} are in {}\n", kernels.size(), architecture, options.output);
  return Exit::done;
}

const Command command(
    "precompile", "Compile the table's kernels for a grid, for servers that have no compiler",
    [](CLI::App& app) -> Action {
      const auto options = std::make_shared<Options>();
      app.add_option("GRID", options->grid, "The problems")->required();
      app.add_option("--arch", options->architecture, "The servers' architecture, such as sm_90")->required();
      app.add_option("--output", options->output, "The folder, for the servers' TILESWEEP_CACHE_DIR")
          ->required();
      app.add_option("--table", options->table,
                     "The application's own table; by default the one that is built in");
      app.add_flag("--sweep", options->sweep,
                   "Compile all that a sweep of the grid tries, to spare the GPU's time");
      return [options] { return run(*options); };
    });

}  // namespace
}  // namespace tilesweep::cli
