#include "tilesweep/db/merge.hpp"

#include <fmt/format.h>

#include "../database_options.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::vector<std::string> sources;
  std::string database;
  db::Format format;
  bool require_complete = false;
};

Exit run(const Options& options) {
  const std::vector<db::MergedRun> merged = db::merge(
      options.database, {options.sources.begin(), options.sources.end()}, waiting_notice(options.database));
  db::Printer printer(std::cout, options.format,
                      {"run", "label", "device", "complete", "shards_copied", "missing", "unfinished"});
  bool complete = !merged.empty();
  for (const auto& [run, copied, missing, unfinished] : merged) {
    printer.row({run.id, run.spec.label, run.spec.hardware.model, run.complete, copied,
                 fmt::format("{}", fmt::join(missing, " ")), fmt::format("{}", fmt::join(unfinished, " "))});
    complete = complete && run.complete;
  }
  printer.finish();
  if (merged.empty())
    std::cerr << "no source holds a run, leaving out " << options.database << ", which is the target\n";
  for (std::size_t index = 0; index < merged.size(); ++index) {
    const db::Run& run = merged[index].run;
    if (!run.complete) std::cerr << "run " << run.id << " is incomplete\n";
    const std::string reason = index == 0 ? "" : why_apart(run, merged[index - 1].run);
    if (reason.empty()) continue;
    std::cerr << fmt::format("runs {} and {} were not joined: {}\n", merged[index - 1].run.id, run.id,
                             db::printable(reason));
  }
  return options.require_complete && !complete ? Exit::check_failed : Exit::done;
}

const Command command("merge", "Copy runs from other databases, and join their shards",
                      [](CLI::App& app) -> Action {
                        const auto options = std::make_shared<Options>();
                        app.add_option("DB", options->sources, "The databases to copy from")->required();
                        add_database(app, options->database);
                        add_format(app, options->format);
                        app.add_flag("--require-complete", options->require_complete,
                                     "Exit with 1 if a shard is missing or unfinished");
                        return [options] { return run(*options); };
                      });

}  // namespace
}  // namespace tilesweep::cli
