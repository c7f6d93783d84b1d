#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <string>

namespace tilesweep::cli {

enum class Exit { done = 0, check_failed = 1, bad_input = 2, failure = 3 };

/// Runs a subcommand whose options have been parsed.
using Action = std::function<Exit()>;

/// One at namespace scope adds a subcommand. `define` declares its options and returns what to run.
struct Command {
  Command(const char* name, const char* summary, Action (*define)(CLI::App&))
      : summary(summary), define(define) {
    all().emplace(name, this);
  }

  static std::map<std::string, const Command*>& all() {
    static std::map<std::string, const Command*> commands;
    return commands;
  }

  const char* summary;
  Action (*define)(CLI::App&);
};

}  // namespace tilesweep::cli
