#include <iostream>

#include "../command.hpp"
#include "tilesweep/db/printer.hpp"
#include "tilesweep/tuner/table/emitter.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string file;
  bool check = false;
};

Exit run(const Options& options) {
  const Table table = load_table(options.file);
  db::Printer printer(std::cout, db::Format::table,
                      {"device", "architecture", "op", "cache", "entries", "leaves", "kernels"});
  bool any_stale = false;
  for (const TableSection& section : table.sections()) {
    const bool stale = is_stale(section);
    any_stale = any_stale || stale;
    printer.row({section.device, section.architecture, section.operation, section.cache,
                 std::ssize(section.entries), (std::ssize(section.tree) + 1) / 2,
                 stale ? "stale" : "current"});
  }
  printer.finish();
  return options.check && any_stale ? Exit::check_failed : Exit::done;
}

const Command command("table", "List what a table covers, and whether the kernels have changed since",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        app.add_option("TABLE", options->file,
                                       "A header from emit; by default the table that is built in");
                        app.add_flag("--check", options->check,
                                     "Exit with 1 if a part was measured with other kernel source");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
