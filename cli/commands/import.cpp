#include "tilesweep/db/exchange/import.hpp"

#include <fmt/core.h>

#include "../database_options.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string file;
  std::string database;
  db::ImportOptions names;
};

Exit run(const Options& options) {
  const db::Imported imported =
      db::import_results(options.database, options.file, options.names, waiting_notice(options.database));
  for (const std::string& note : imported.notes)
    std::cerr << db::printable(options.file + ": " + note) << '\n';
  fmt::print("{} run {}: {} results on {}, {} of them not ok\n",
             imported.added ? "imported as" : "nothing to do: already imported as", imported.run,
             imported.results, db::printable(imported.device), imported.not_ok);
  return Exit::done;
}

const Command command(
    "import", "Add a Kernel Tuner cache or a T4 file as a run", [](CLI::App& app) -> Action {
      const auto options = std::make_shared<Options>();
      app.add_option("FILE", options->file, "JSON, plain or gzipped")->required();
      add_database(app, options->database);
      app.add_option("--label", options->names.label, "A name for the run; the file's name by default");
      app.add_option("--device-name", options->names.device_name, "The device, where the file names none");
      app.add_option("--kernel-name", options->names.kernel_name, "The kernel, where the file names none");
      app.add_option("--problem-size", options->names.problem_size,
                     "Such as 4096x4096, where the file gives none");
      return [options] { return run(*options); };
    });

}  // namespace
}  // namespace tilesweep::cli
