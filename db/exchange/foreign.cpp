#include "tilesweep/db/exchange/foreign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/cost_model/words.hpp"
#include "tilesweep/db/exchange/json_file.hpp"
#include "tilesweep/db/exchange/t4.hpp"
#include "tilesweep/db/printer.hpp"

namespace tilesweep::db {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

/// Null where there is none.
const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(std::string(key));
  return found != object.end() ? *found : none;
}

[[noreturn]] void reject(std::string_view key, const Json& value, std::string_view allowed) {
  const std::string shown = value.is_null() ? "missing" : value.dump(-1, ' ', true).substr(0, 80);
  throw InputError(fmt::format("{} is {}: it must be {}", key, shown, allowed));
}

/// "" where there is none.
std::string text_of(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_string()) reject(key, value, "a string");
  return value.is_null() ? "" : value.get<std::string>();
}

Names names_of(const Json& object, const std::string& key) {
  const Json& list = member(object, key);
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string))) {
    reject(key, list, "an array of names");
  }
  return list.get<Names>();
}

/// In quotes where it could be taken for something else, so that different values never share a text.
std::string word(const Json& value) {
  // 16.0 is the 16 of another file.
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (!value.is_string()) return value.dump();
  const auto& text = value.get_ref<const std::string&>();
  return text.empty() || text.find_first_of(" \t\r\n=") != text.npos || Json::accept(text) ? value.dump()
                                                                                           : text;
}

/// The samples where there are any, else the one time.
Measurement timed(const Json& samples, const Json& time, double microseconds_per_unit) {
  const auto microseconds = [&](const Json& value) {
    const double converted = value.is_number() ? value.get<double>() * microseconds_per_unit : -1;
    if (converted < 0 || converted > 1e15) reject("a time", value, "a number from 0 to 30 years");
    return converted;
  };
  if (!samples.is_null() && !samples.is_array()) reject("the list of times", samples, "an array");
  if (samples.empty()) return {.time_us = microseconds(time)};
  std::vector<double> samples_us;
  for (const Json& sample : samples) samples_us.push_back(microseconds(sample));
  return summarise(samples_us);
}

Measurement failed_in_kernel_tuner(const std::string& error) {
  if (error == "InvalidConfig") return {Status::refused, error};
  return {error == "CompilationFailedConfig" ? Status::compile_error : Status::crashed, error};
}

double microseconds_per(const std::string& unit) {
  static const std::map<std::string, double> units{
      {"s", 1e6}, {"seconds", 1e6},    {"ms", 1e3},  {"milliseconds", 1e3}, {"miliseconds", 1e3},
      {"us", 1},  {"microseconds", 1}, {"ns", 1e-3}, {"nanoseconds", 1e-3}};
  const auto found = units.find(lower_case(unit));
  if (found == units.end())
    reject("the unit of time", unit, "seconds, milliseconds, microseconds or nanoseconds");
  return found->second;
}

class Parser {
 public:
  Parser(ForeignRun& run, const ImportOptions& options) : run_(run), options_(options) {}

  void read_cache(const Json& root) {
    run_.format = "Kernel Tuner cache";
    read_heading(root);
    const Names keys = names_of(root, "tune_params_keys");
    for (const auto& item : root.at("cache").items()) {
      place = fmt::format("cache entry \"{}\": ", item.key());
      const Json& entry = item.value();
      Json configuration = Json::object();
      for (const std::string& key : keys) {
        if (!entry.contains(key)) reject(key, {}, "given, as tune_params_keys names it");
        configuration[key] = entry.at(key);
      }
      std::string error = text_of(entry, "__error__");
      // A failure is a string in place of the objective, which need not be the time.
      for (const std::string& key : {std::string("time"), text_of(root, "objective")}) {
        if (error.empty() && member(entry, key).is_string()) error = text_of(entry, key);
      }
      add(op_, problem_, configuration, text_of(entry, "timestamp"),
          error.empty() ? timed(member(entry, "times"), member(entry, "time"), 1e3)
                        : failed_in_kernel_tuner(error));
    }
  }

  void read_t4(const Json& root) {
    run_.format = "T4";
    const Json& metadata = member(root, "metadata");
    read_heading(metadata);
    std::size_t index = 0;
    for (const Json& result : root.at("results")) {
      place = fmt::format("results[{}]: ", index++);
      Json configuration = member(result, "configuration");
      if (!configuration.is_object()) reject("configuration", configuration, "an object");
      // Our own export has many problems in one file, and says which keys are theirs.
      const bool ours = result.contains("problem_keys");
      KeyValues problem = ours ? KeyValues() : problem_;
      for (const std::string& key : ours ? names_of(result, "problem_keys") : Names()) {
        problem.emplace_back(key, member(configuration, key));
        configuration.erase(key);
      }
      add(ours ? text_of(result, "op") : op_, problem, configuration, text_of(result, "timestamp"),
          t4_outcome(result, text_of(metadata, "timeunit")));
    }
  }

  /// The entry that is being read.
  std::string place;

 private:
  using KeyValues = std::vector<std::pair<std::string, Json>>;

  void read_heading(const Json& heading) {
    run_.device = text_of(heading, "device_name");
    op_ = text_of(heading, "kernel_name");
    if (op_.empty()) op_ = options_.kernel_name.empty() ? "unnamed" : options_.kernel_name;
    Names extents;
    for (const Json& extent : member(heading, "problem_size")) extents.push_back(word(extent));
    const std::string size =
        extents.empty() ? options_.problem_size : fmt::format("{}", fmt::join(extents, "x"));
    if (!size.empty())
      problem_.emplace_back("problem_size", Json::accept(size) ? Json::parse(size) : Json(size));
  }

  static Measurement t4_outcome(const Json& result, const std::string& file_unit) {
    const Json none;
    const Json* time = &none;
    for (const Json& measured : member(result, "measurements")) {
      if (member(measured, "name") == "time") time = &measured;
    }
    const Json& value = member(*time, "value");
    const std::string message = value.is_string() ? value.get<std::string>() : "";
    const auto* const invalidity =
        std::find(t4_invalidities.begin(), t4_invalidities.end(), text_of(result, "invalidity"));
    if (invalidity == t4_invalidities.end()) {
      reject("invalidity", member(result, "invalidity"),
             fmt::format("one of {}", fmt::join(t4_invalidities, ", ")));
    }
    const auto status = static_cast<Status>(invalidity - t4_invalidities.begin());
    if (status != Status::ok) return {status, message};
    if (member(result, "correctness") == 0) return {Status::wrong, "its correctness is 0"};
    if (!message.empty()) return failed_in_kernel_tuner(message);
    const Json& samples = member(member(result, "times"), "runtimes");
    const std::string own_unit = text_of(*time, "unit");
    const std::string& unit =
        file_unit.empty() || (samples.empty() && !own_unit.empty()) ? own_unit : file_unit;
    return timed(samples, value, microseconds_per(unit.empty() ? "ms" : unit));
  }

  void add(const std::string& op, const KeyValues& problem_keys, const Json& configuration,
           const std::string& timestamp, Measurement measurement) {
    std::string text = op;
    Json keys = Json::object();
    for (const auto& [key, value] : problem_keys) {
      text += fmt::format(" {}={}", key, word(value));
      keys[key] = value;
      run_.problem_keys[op].insert(key);
    }
    Words words;
    for (const auto& item : configuration.items()) {
      words.push_back({item.key(), word(item.value())});
      run_.blueprint_keys[op].insert(item.key());
    }
    ForeignProblem& problem = run_.problems.try_emplace(text, ForeignProblem{op, keys.dump()}).first->second;
    ForeignProblem::Entry entry{configuration.dump(), std::move(measurement)};
    if (!problem.results.insert_or_assign(join_words(words), std::move(entry)).second) ++run_.repeats;
    std::string& earliest = run_.earliest_timestamp;
    if (earliest.empty() || (!timestamp.empty() && timestamp < earliest)) earliest = timestamp;
  }

  ForeignRun& run_;
  const ImportOptions& options_;
  std::string op_;
  KeyValues problem_;
};

}  // namespace

ForeignRun read_foreign_run(const std::filesystem::path& file, const ImportOptions& options) {
  ForeignRun run;
  const Json root = read_json_file(file, run.cut_short);
  Parser parser(run, options);
  try {
    if (member(root, "cache").is_object()) {
      parser.read_cache(root);
    } else if (member(root, "results").is_array()) {
      parser.read_t4(root);
    } else {
      throw InputError(
          "it is neither a Kernel Tuner cache, with an object `cache`, nor T4, with an array `results`");
    }
    if (run.problems.empty()) throw InputError("it holds no results");
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}{}", file.string(), printable(parser.place), error.what()));
  }
  return run;
}

}  // namespace tilesweep::db
