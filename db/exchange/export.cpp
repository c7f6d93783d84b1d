#include "tilesweep/db/exchange/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <utility>

#include "tilesweep/db/exchange/t4.hpp"
#include "tilesweep/db/query.hpp"
#include "tilesweep/db/store/connection.hpp"
#include "tilesweep/db/store/encoding.hpp"

namespace tilesweep::db {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Writes an object whose last member is a long array. The elements come as text: building a tree for each
/// takes several times as long.
class ArrayWriter {
 public:
  ArrayWriter(std::ostream& out, const Json& heading, std::string_view array_name) : out_(out) {
    std::string opening = dump(heading);
    opening.back() = ',';
    out_ << opening << '"' << array_name << "\":[";
  }
  void add(const std::string& element) { out_ << std::exchange(separator_, ",\n") << element; }
  void finish() {
    if (!(out_ << "\n]}\n").flush()) throw std::runtime_error("cannot write the output");
  }

 private:
  std::ostream& out_;
  const char* separator_ = "\n";
};

/// The members of a T4 result that say what was run. Results come a problem at a time.
class Configurations {
 public:
  std::string members(const std::string& op, const std::string& problem_keys,
                      const std::string& blueprint_keys) {
    if (op != op_ || problem_keys != problem_keys_) begin_problem(op, problem_keys);
    const auto [known, is_new] = blueprints_.try_emplace(blueprint_keys);
    if (is_new) {
      const Json blueprint = Json::parse(blueprint_keys);
      for (const auto& item : blueprint.items()) {
        const bool taken = std::find(names_.begin(), names_.end(), item.key()) != names_.end();
        known->second += fmt::format("{}{}:{}", names_.empty() && known->second.empty() ? "" : ",",
                                     dump((taken ? "blueprint_" : "") + item.key()), dump(item.value()));
      }
    }
    return opening_ + known->second + '}';
  }

 private:
  void begin_problem(const std::string& op, const std::string& keys) {
    op_ = op;
    problem_keys_ = keys;
    const Json problem = Json::parse(keys);
    std::vector<std::string> names;
    for (const auto& item : problem.items()) names.push_back(item.key());
    if (std::exchange(names_, names) != names) blueprints_.clear();
    opening_ =
        fmt::format(R"("op":{},"problem_keys":{},"configuration":{})", dump(op), dump(names), dump(problem));
    opening_.pop_back();
  }

  std::string op_;
  std::string problem_keys_;
  std::vector<std::string> names_;
  std::string opening_;
  std::unordered_map<std::string, std::string> blueprints_;
};

std::vector<double> samples_in(const std::string& json, double nanoseconds_per_unit) {
  std::vector<double> times;
  for (const std::int64_t sample : read_samples(json))
    times.push_back(static_cast<double>(sample) / nanoseconds_per_unit);
  return times;
}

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
  Configurations configurations;
  const std::string timestamp = dump(run.started_at);
  while (row.next()) {
    const Status status = read_status(row.text(3));
    const bool ok = status == Status::ok;
    results.add(fmt::format(
        R"({{"timestamp":{},{},"times":{{"runtimes":[{}]}},"invalidity":"{}","correctness":{:d},)"
        R"("measurements":[{{"name":"time","value":{},"unit":"ms"}}],"objectives":["time"]}})",
        timestamp, configurations.members(row.text(0), row.text(1), row.text(2)),
        fmt::join(samples_in(row.text(6), 1e6), ","), t4_invalidities.at(static_cast<std::size_t>(status)),
        ok, ok ? fmt::to_string(row.real(5) / 1e3) : dump(row.text(row.is_null(4) ? 3 : 4))));
  }
  results.finish();
}

void export_benchmark(const Reader& reader, const Run& run, std::ostream& out) {
  ArrayWriter benchmarks(out, {{"context", describe(run)}}, "benchmarks");
  Rows row = reader.connection().query(
      "SELECT problem || '/' || blueprint, time_us, samples FROM results WHERE run = ? AND status = 'ok'",
      {run.id});
  while (row.next()) {
    std::vector<double> times_us = samples_in(row.text(2), 1e3);
    if (times_us.empty()) times_us.push_back(row.real(1));
    const std::string name = dump(row.text(0));
    for (std::size_t index = 0; index < times_us.size(); ++index) {
      benchmarks.add(fmt::format(
          R"({{"name":{0},"run_name":{0},"run_type":"iteration","repetitions":{1},"repetition_index":{2},)"
          R"("iterations":1,"real_time":{3},"cpu_time":{3},"time_unit":"us"}})",
          name, times_us.size(), index, times_us[index]));
    }
  }
  benchmarks.finish();
}

}  // namespace tilesweep::db
