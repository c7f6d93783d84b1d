#include "tilesweep/db/exchange/export.hpp"

#include <fmt/core.h>

#include <sstream>

#include "../database_options.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string database;
  std::string format;
  std::vector<std::string> runs;
  std::string output;
};

void write(const Options& options, std::ostream& out) {
  const db::Reader reader(options.database);
  const std::vector<db::Run> runs = options.runs.empty() ? reader.runs() : reader.find_all_runs(options.runs);
  if (options.format == "csv") return db::export_csv(reader, runs, out);
  if (runs.empty()) throw InputError(options.database + ": it holds no run");
  if (!options.runs.empty() && runs.size() > 1) {
    throw InputError(
        fmt::format("--run names {} runs, among them {} and {}, and --format {} holds one; give one id",
                    runs.size(), runs[0].id, runs[1].id, options.format));
  }
  const db::Run& run = runs.back();
  if (runs.size() > 1) std::cerr << "exporting the latest run, " << run.id << "; --run chooses another\n";
  (options.format == "t4" ? db::export_t4 : db::export_benchmark)(reader, run, out);
}

Exit run(const Options& options) {
  require_another_file(options.output, options.database);
  std::ostringstream text;
  write(options, options.output.empty() ? std::cout : text);
  if (!options.output.empty()) write_file_atomically(options.output, text.view());
  return Exit::done;
}

const Command command("export", "Write results as T4, Google Benchmark JSON or CSV",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        add_database(app, options->database);
                        app.add_option("--format", options->format, "The file's format")
                            ->required()
                            ->transform(CLI::IsMember({"t4", "benchmark", "csv"}, CLI::ignore_case));
                        app.add_option("--run", options->runs,
                                       "An id or a label; by default the latest run, and for csv all runs");
                        app.add_option("--output", options->output,
                                       "The file to write; standard output by default");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
