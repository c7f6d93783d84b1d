#include "../database_options.hpp"
#include "tilesweep/db/query.hpp"

namespace tilesweep::cli {
namespace {

struct Options {
  std::string query;
  std::string database;
  db::Format format;
};

const Command sql("sql", "Run a read-only query on the results", [](CLI::App& app) -> Action {
  const auto options = std::make_shared<Options>();
  app.add_option("QUERY", options->query,
                 "One SQLite statement in quotes, on views such as results, winners and latest_winners")
      ->required();
  add_database(app, options->database);
  add_format(app, options->format);
  return [options] {
    db::print_query(db::Reader(options->database), options->query, options->format, std::cout);
    return Exit::done;
  };
});

}  // namespace
}  // namespace tilesweep::cli
