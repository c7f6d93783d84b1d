#include "../command.hpp"
#include "tilesweep/sweeps/worker.hpp"

namespace tilesweep::cli {
namespace {

Action define(CLI::App& app) {
  app.group("");
  return []() -> Exit { sweeps::serve(); };
}

const Command command(sweeps::worker_command, "Measure for a sweep, which starts this itself", define);

}  // namespace
}  // namespace tilesweep::cli
