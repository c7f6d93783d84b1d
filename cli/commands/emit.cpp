#include <fmt/core.h>

#include "../database_options.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/sweeps/table_feed.hpp"
#include "tilesweep/tuner/table/regenerate.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string database;
  std::vector<std::string> runs;
  std::string output;
  bool check = false;
};

Exit run(const Options& options) {
  const Regenerated table =
      regenerate_table(sweeps::read_swept(options.database, options.runs), options.output);
  const bool write = table.differs && !options.check;
  if (write) write_file_atomically(options.output, table.header);
  fmt::print("{}", table.report);
  std::fflush(stdout);
  fmt::print(stderr, "{} {}\n", options.output,
             write           ? "is written"
             : table.differs ? "would change"
                             : "is up to date");
  return table.differs && options.check ? Exit::check_failed : Exit::done;
}

const Command command("emit", "Generate the selector's table from sweeps", [](CLI::App& app) -> Action {
  const auto options = std::make_shared<Options>();
  add_database(app, options->database);
  app.add_option("--run", options->runs,
                 "An id or a label; by default each device model's latest complete run");
  app.add_option("--output", options->output,
                 "The header; picks in it that are within noise of the winner stay")
      ->required();
  app.add_flag("--check", options->check, "Write nothing, and exit with 1 if the header would change");
  return [options] { return run(*options); };
});

}  // namespace
}  // namespace tilesweep::cli
