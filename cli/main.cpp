#include <cstdio>

#include "command.hpp"
#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/words.hpp"
#include "tilesweep/sweeps/version.hpp"

namespace tilesweep::cli {
namespace {

Exit run(int argc, char** argv) {
  CLI::App app("Tunes GPU kernels, and records what it measures.", "tilesweep");
  app.require_subcommand(1);
  app.set_version_flag("--version", std::string("tilesweep ") + sweeps::tool_version);
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return "tilesweep: " + CLI::FailureMessage::simple(failed, error);
  });
  std::map<const CLI::App*, Action> actions;
  std::vector<std::string_view> names;
  for (const auto& [name, command] : Command::all()) {
    CLI::App* subcommand = app.add_subcommand(name, command->summary);
    actions[subcommand] = command->define(*subcommand);
    if (!subcommand->get_group().empty()) names.emplace_back(name);
  }
  if (argc < 2) {
    std::fputs(app.help().c_str(), stderr);
    return Exit::bad_input;
  }
  if (argv[1][0] != '-' && !Command::all().contains(argv[1])) {
    throw InputError(unknown_name_message("subcommand", argv[1], names));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::bad_input;
  }
  const Exit exit = actions.at(app.get_subcommands().front())();
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return exit;
}

}  // namespace
}  // namespace tilesweep::cli

int main(int argc, char** argv) {
  using tilesweep::cli::Exit;
  try {
    return static_cast<int>(tilesweep::cli::run(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilesweep: %s\n", error.what());
    const bool bad_input = dynamic_cast<const tilesweep::InputError*>(&error) != nullptr;
    return static_cast<int>(bad_input ? Exit::bad_input : Exit::failure);
  }
}
