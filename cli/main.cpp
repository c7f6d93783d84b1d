#include <cstdio>

#include "command.hpp"
#include "tilesweep/cost_model/error.hpp"

namespace tilesweep::cli {
namespace {

Exit run(int argc, char** argv) {
  CLI::App app("Tunes GPU kernels, and records what it measures.", "tilesweep");
  app.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, command] : Command::all()) {
    CLI::App* subcommand = app.add_subcommand(name, command->summary);
    actions[subcommand] = command->define(*subcommand);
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
