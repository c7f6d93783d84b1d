#include "tilesweep/db/report/report.hpp"

#include "../database_options.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string database;
  std::vector<std::string> runs;
  std::string output;
};

Exit run(const Options& options) {
  require_another_file(options.output, options.database);
  const db::Reader reader(options.database);
  write_file_atomically(options.output, db::report_html(reader, reader.find_all_runs(options.runs)));
  std::cerr << "wrote " << options.output << '\n';
  return Exit::done;
}

const Command command("report", "Write the results as one HTML page that works offline",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        add_database(app, options->database);
                        app.add_option("--run", options->runs,
                                       "Ids or labels to show; by default each device model's latest run");
                        app.add_option("--output", options->output, "The file to write")->required();
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
