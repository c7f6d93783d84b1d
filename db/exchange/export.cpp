#include "tilesweep/db/exchange/export.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "tilesweep/db/exchange/t4.hpp"
#include "tilesweep/db/query.hpp"
#include "tilesweep/db/store/connection.hpp"
#include "tilesweep/db/store/encoding.hpp"

namespace tilesweep::db {
namespace {

using Json = nlohmann::ordered_json;

/// Writes an object whose last member is a long array, one element at a time.
class ArrayWriter {
 public:
  ArrayWriter(std::ostream& out, const Json& heading, std::string_view array_name) : out_(out) {
    std::string opening = dump(heading);
    opening.back() = ',';
    out_ << opening << '"' << array_name << "\":[";
  }
  void add(const Json& element) { out_ << std::exchange(separator_, ",\n") << dump(element); }
  void finish() {
    if (!(out_ << "\n]}\n").flush()) throw std::runtime_error("cannot write the output");
  }

 private:
  static std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  std::ostream& out_;
  const char* separator_ = "\n";
};

Json describe(const Run& run) {
  return {{"device_name", run.spec.hardware.model},
          {"label", run.spec.label},
          {"date", run.started_at},
          {"git_commit", run.spec.git_commit},
          {"cache", cache_name(run)},
          {"kernel_hashes", run.spec.kernel_hashes}};
}

}  // namespace

void export_csv(const Reader& reader, const std::vector<Run>& runs, std::ostream& out) {
  std::vector<RunId> ids;
  ids.reserve(runs.size());
  for (const Run& run : runs) ids.push_back(run.id);
  print_query(reader, fmt::format("SELECT * FROM results WHERE run IN ({})", fmt::join(ids, ", ")),
              Format::csv, out);
}

void export_t4(const Reader& reader, const Run& run, std::ostream& out) {
  Json metadata = describe(run);
  metadata["timeunit"] = "milliseconds";
  ArrayWriter results(out, {{"schema_version", "1.0.0"}, {"metadata", metadata}}, "results");
  Rows row = reader.connection().query(
      "SELECT op, problem_keys, blueprint_keys, status, message, time_us, samples FROM results WHERE run = ?",
      {run.id});
  while (row.next()) {
    Json configuration = Json::parse(row.text(1));
    Json problem_keys = Json::array();
    for (const auto& item : configuration.items()) problem_keys.push_back(item.key());
    const Json blueprint = Json::parse(row.text(2));
    for (const auto& item : blueprint.items()) {
      configuration[configuration.contains(item.key()) ? "blueprint_" + item.key() : item.key()] =
          item.value();
    }
    Json runtimes = Json::array();
    for (const std::int64_t sample : read_samples(row.text(6)))
      runtimes.push_back(static_cast<double>(sample) / 1e6);
    const Status status = read_status(row.text(3));
    const bool ok = status == Status::ok;
    const Json value = ok ? Json(row.real(5) / 1e3) : Json(row.text(row.is_null(4) ? 3 : 4));
    results.add({{"timestamp", run.started_at},
                 {"op", row.text(0)},
                 {"problem_keys", problem_keys},
                 {"configuration", configuration},
                 {"times", {{"runtimes", runtimes}}},
                 {"invalidity", t4_invalidities.at(static_cast<std::size_t>(status))},
                 {"correctness", ok ? 1 : 0},
                 {"measurements", Json::array({{{"name", "time"}, {"value", value}, {"unit", "ms"}}})},
                 {"objectives", Json::array({"time"})}});
  }
  results.finish();
}

void export_benchmark(const Reader& reader, const Run& run, std::ostream& out) {
  ArrayWriter benchmarks(out, {{"context", describe(run)}}, "benchmarks");
  Rows row = reader.connection().query(
      "SELECT problem || '/' || blueprint, time_us, samples FROM results WHERE run = ? AND status = 'ok'",
      {run.id});
  while (row.next()) {
    std::vector<double> times_us;
    for (const std::int64_t sample : read_samples(row.text(2)))
      times_us.push_back(static_cast<double>(sample) / 1e3);
    if (times_us.empty()) times_us.push_back(row.real(1));
    Json repetition{{"name", row.text(0)},     {"run_name", row.text(0)},
                    {"run_type", "iteration"}, {"repetitions", times_us.size()},
                    {"iterations", 1},         {"time_unit", "us"}};
    for (std::size_t index = 0; index < times_us.size(); ++index) {
      repetition["repetition_index"] = index;
      repetition["real_time"] = times_us[index];
      repetition["cpu_time"] = times_us[index];
      benchmarks.add(repetition);
    }
  }
  benchmarks.finish();
}

}  // namespace tilesweep::db
