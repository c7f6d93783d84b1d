#include "tilesweep/db/prune.hpp"

#include <fmt/core.h>

#include "../database_options.hpp"

namespace tilesweep::cli {
namespace {

const Command command("prune", "Drop the losers' samples from old runs", [](CLI::App& app) -> Action {
  const auto database = std::make_shared<std::string>();
  const auto options = std::make_shared<db::PruneOptions>();
  add_database(app, *database);
  CLI::App* age = app.add_option_group("Which runs are old")->require_option(1, 2);
  const CLI::Range range(0, 1000000);
  age->add_option("--older-than", options->older_than_days, "Only runs at least this many days old")
      ->check(range);
  age->add_option("--keep", options->keep,
                  "Spare this many latest complete runs of each device model; 1 by default")
      ->check(range);
  return [=] {
    const db::Pruned pruned = db::prune(*database, *options, waiting_notice(*database));
    fmt::print("dropped the samples of {} results in {} runs; {} is now {:.1f} MB\n", pruned.results,
               pruned.runs, *database, static_cast<double>(std::filesystem::file_size(*database)) / 1e6);
    return Exit::done;
  };
});

}  // namespace
}  // namespace tilesweep::cli
