#include "../database_options.hpp"
#include "tilesweep/db/query.hpp"

namespace tilesweep::cli {
namespace {

const Command runs("runs", "List the runs in a database", [](CLI::App& app) -> Action {
  const auto database = std::make_shared<std::string>();
  const auto format = std::make_shared<db::Format>();
  add_database(app, *database);
  add_format(app, *format);
  return [=] {
    db::print_query(db::Reader(*database), "SELECT * FROM run_summaries ORDER BY run", *format, std::cout);
    return Exit::done;
  };
});

}  // namespace
}  // namespace tilesweep::cli
