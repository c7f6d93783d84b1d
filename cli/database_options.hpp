#pragma once

#include <filesystem>
#include <iostream>

#include "command.hpp"
#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/printer.hpp"

namespace tilesweep::cli {

inline void add_database(CLI::App& app, std::string& file) {
  file = "results.db";
  app.add_option("--db", file, "The database")->capture_default_str();
}

inline void add_format(CLI::App& app, db::Format& format) {
  format = db::Format::table;
  app.add_option_function<std::string>(
         "--format", [&format](const std::string& name) { format = db::format_names.at(name); },
         "How rows are printed; a table by default")
      ->transform(CLI::IsMember(db::format_names, CLI::ignore_case));
}

/// A slip of the shell's completion must not replace the results with something made from them.
inline void require_another_file(const std::string& output, const std::string& database) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, database, missing)) {
    throw InputError("--output " + output + " is the database itself; name another file");
  }
}

/// Says once why a command that writes has not ended yet.
inline std::function<void()> waiting_notice(const std::string& file) {
  return [file, said = false]() mutable {
    if (!said) std::cerr << "waiting for another program to finish with " << file << '\n';
    said = true;
  };
}

}  // namespace tilesweep::cli
