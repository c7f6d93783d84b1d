#include "tilesweep/sweeps/sweep.hpp"

#include <iostream>

#include "../database_options.hpp"

namespace tilesweep::cli {
namespace {

Action define(CLI::App& app) {
  using namespace sweeps;
  const auto options = std::make_shared<SweepOptions>();
  const auto add_text = [&](const char* name, const char* help,
                            const std::function<void(const std::string&)>& set) {
    return app.add_option_function<std::string>(name, set, help);
  };
  app.add_option("GRID", options->grid, "A TOML file of problems and blueprints")->required();
  add_database(app, options->database);
  app.add_option("--device", options->devices,
                 "cpu, cuda:N or hip:N, once for each; by default the first GPU, else the CPU")
      ->allow_extra_args(false);
  app.add_option("--label", options->label, "A name for the run");
  add_text("--search", "exhaustive (the default), or guided to measure a promising part of the blueprints",
           [=](const std::string& text) { options->guided = text == "guided"; })
      ->transform(CLI::IsMember({"exhaustive", "guided"}, CLI::ignore_case));
  add_text("--history", "A database, only read, with more earlier winners for a guided search or a budget",
           [=](const std::string& text) { options->history = text; });
  add_text("--budget", "End within this time, such as 30m, with every problem covered",
           [=](const std::string& text) { options->budget = parse_duration("--budget", text); });
  add_text("--timeout", "Record a blueprint that takes longer than this as a timeout (60s)",
           [=](const std::string& text) { options->timeout = parse_duration("--timeout", text); });
  add_text("--shard", "I/N: measure only share I, counted from 0, of N",
           [=](const std::string& text) { options->shard = Shard::parse(text); });
  app.add_flag("--resume", options->resume, "Continue this grid's latest run, or start one if there is none");
  app.add_flag("--dry-run", options->dry_run,
               "Print the counts and an estimated duration, and record nothing");
  const auto check = std::make_shared<bool>();
  app.add_flag("--check", *check, "Exit with 1 if a blueprint is wrong, crashes, hangs or does not compile");
  return [options, check] {
    const std::int64_t failures = sweep(*options, std::cout);
    if (failures == 0) return Exit::done;
    std::cerr << "tilesweep: " << failures << " results are failures; the summary counts each kind\n";
    return *check ? Exit::check_failed : Exit::done;
  };
}

const Command command("sweep", "Measure a grid of problems and blueprints into a database", define);

}  // namespace
}  // namespace tilesweep::cli
