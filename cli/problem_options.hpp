#pragma once

#include <fmt/format.h>

#include "command.hpp"

namespace tilesweep::cli {

/// Adds PROBLEM, as one quoted argument or as separate words joined into `text`, and its keys to the help.
CLI::Option* add_problem(CLI::App& app, std::string& text);

inline void add_device(CLI::App& app, std::string& device) {
  app.add_option("--device", device, "cpu, cuda:N or hip:N; by default the first GPU, else the CPU");
}

/// The options of a subcommand that runs one problem on one device.
struct LaunchOptions {
  std::string problem;
  std::string device;
  std::string strategy;

  void add_to(CLI::App& app) {
    add_problem(app, problem);
    add_device(app, device);
    app.add_option(
        "--strategy", strategy,
        "table (the default), throughput, latency, autotune, or a blueprint's key=value words in quotes");
  }
};

}  // namespace tilesweep::cli
