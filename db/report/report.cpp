#include "tilesweep/db/report/report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "tilesweep/cost_model/embedded_file.hpp"
#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/report/data.hpp"

namespace tilesweep {
std::span<const EmbeddedFile> report_files();
}

namespace tilesweep::db {
namespace {

std::string_view embedded(std::string_view name) {
  for (const EmbeddedFile& file : report_files()) {
    if (file.name.ends_with(name)) return file.text;
  }
  throw std::logic_error("the report's page names a file that is not embedded");
}

/// With no '<', a user's text can neither close the script element nor open a comment in it.
std::string json_in_html(const nlohmann::json& data) {
  std::string text;
  for (const char letter : data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

/// The latest complete ones, and the latest unfinished one of a device model that has no other.
std::vector<Run> default_runs(const Reader& reader) {
  std::vector<Run> runs;
  Rows row = reader.connection().query(
      "SELECT run, source = 'sweep' AS ours FROM latest_runs UNION "
      "SELECT max(r.id), r.source = 'sweep' FROM runs r JOIN devices d ON d.id = device_id "
      "GROUP BY model, cache HAVING NOT max(complete) ORDER BY ours DESC, run");
  const std::vector<Run> all = reader.runs();
  while (row.next()) {
    runs.push_back(
        *std::find_if(all.begin(), all.end(), [&](const Run& run) { return run.id == row.integer(0); }));
  }
  return runs;
}

}  // namespace

std::string report_html(const Reader& reader, std::vector<Run> runs) {
  std::string data;
  reader.connection().snapshot([&] {
    if (runs.empty()) runs = default_runs(reader);
    if (runs.empty()) throw InputError(reader.connection().name() + ": it holds no run");
    data = json_in_html(report_data(reader.connection(), runs));
  });
  // The page names what goes into it as {{NAME}}. What is put in is not searched again.
  std::string page;
  std::string_view rest = embedded("/page.html");
  for (std::size_t open = 0; (open = rest.find("{{")) != rest.npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string name(rest.substr(open + 2, close - open - 2));
    page.append(rest.substr(0, open)).append(name == "data" ? data : embedded("/" + name));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

}  // namespace tilesweep::db
