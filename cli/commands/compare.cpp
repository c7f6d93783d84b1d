#include "tilesweep/db/compare/compare.hpp"

#include "../database_options.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string before;
  std::string after;
  std::string database;
  db::Format format;
  double minimum_percent = 100 * db::CompareOptions().minimum_effect;
};

Exit run(const Options& options) {
  const std::vector<db::Comparison> comparisons =
      db::compare(db::Reader(options.database), options.before, options.after,
                  {.minimum_effect = options.minimum_percent / 100});
  db::print_findings(comparisons, options.format, std::cout);
  bool passed = true;
  for (const db::Comparison& comparison : comparisons) {
    std::cerr << comparison.summary() << '\n';
    passed = passed && comparison.passed();
  }
  return passed ? Exit::done : Exit::check_failed;
}

const Command command(
    "compare", "List what got slower, faster, failed or went missing between two runs",
    [](CLI::App& app) -> Action {
      const auto options = std::make_shared<Options>();
      app.add_option("BEFORE", options->before, "The baseline: a run's id or label")->required();
      app.add_option("AFTER", options->after, "The run to judge: an id or a label")->required();
      add_database(app, options->database);
      add_format(app, options->format);
      app.add_option("--min-effect", options->minimum_percent, "The least change to report, in percent")
          ->check(CLI::Range(0.0, 1e6))
          ->capture_default_str();
      return [options] { return run(*options); };
    });

}  // namespace
}  // namespace tilesweep::cli
