#include "tilesweep/db/report/data.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/db/store/load.hpp"

namespace tilesweep::db {
namespace {

using Json = nlohmann::json;

// What the whole page may hold. They are shared among its runs, and keep it under 10 MB.
constexpr std::size_t max_points = 5000;
constexpr std::size_t max_worst_cases = 600;
constexpr std::size_t max_space_results = 150000;
constexpr std::size_t max_space_blueprints = 10000;
constexpr std::size_t max_history_points = 60000;
constexpr std::size_t max_history_runs = 365;

/// Five significant digits print short.
Json rounded(std::optional<double> value) {
  if (!value || *value == 0) return value ? Json(0) : Json();
  const double scale = std::pow(10, 4 - std::floor(std::log10(std::abs(*value))));
  return std::round(*value * scale) / scale;
}

/// At most `most` items, evenly spread.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<T> sample;
  sample.reserve(most);
  for (std::size_t index = 0; index < most; ++index)
    sample.push_back(std::move(items[index * items.size() / most]));
  return sample;
}

Json geometric_mean(const std::vector<double>& ratios) {
  double logs = 0;
  for (const double ratio : ratios) logs += std::log(ratio);
  return ratios.empty() ? Json() : rounded(std::exp(logs / static_cast<double>(ratios.size())));
}

struct Best {
  std::int64_t trial = 0;
  std::string op;
  std::string problem;
  std::string blueprint;
  double time_us = 0;
  std::optional<double> efficiency;
  std::optional<double> table_us;
  std::int64_t bytes = 0;
  std::int64_t compute_ops = 0;
};

/// The furthest from the floor first.
std::vector<Best> load_winners(Connection& connection, RunId run) {
  std::vector<Best> winners;
  Rows row = connection.query(
      "SELECT trial, op, problem, blueprint, time_us, efficiency, table_us, bytes, compute_ops FROM winners "
      "WHERE run = ? AND time_us > 0",
      {run});
  while (row.next()) {
    winners.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.real(4),
                       row.real_or_null(5), row.real_or_null(6), row.integer(7), row.integer(8)});
  }
  std::stable_sort(winners.begin(), winners.end(),
                   [](const Best& left, const Best& right) { return left.efficiency < right.efficiency; });
  return winners;
}

Json rows_of(const std::vector<Best>& winners) {
  Json rows = Json::array();
  for (const Best& best : winners) {
    rows.push_back({{"op", best.op},
                    {"problem", best.problem},
                    {"blueprint", best.blueprint},
                    {"time", rounded(best.time_us)},
                    {"efficiency", rounded(best.efficiency)},
                    {"table", rounded(best.table_us)},
                    {"bytes", best.bytes},
                    {"ops", best.compute_ops}});
  }
  return rows;
}

/// For each operation, its blueprints' keys, and for some problems each blueprint's time over the winner's.
Json blueprint_spaces(Connection& connection, const std::vector<Best>& winners, std::size_t share) {
  std::map<std::string, std::vector<const Best*>> by_op;
  for (const Best& best : winners) by_op[best.op].push_back(&best);
  Json spaces = Json::array();
  for (const auto& [op, all] : by_op) {
    const std::size_t parts = share * by_op.size();
    const auto widest = connection.integer(
        "SELECT max(result_count) FROM trials t JOIN problems p ON p.id = problem_id "
        "WHERE run_id = (SELECT run_id FROM trials WHERE id = ?) AND op = ?",
        {all.front()->trial, op});
    const std::size_t most = std::clamp<std::size_t>(max_space_results / parts / (widest + 30), 1, 400);
    std::map<std::int64_t, std::size_t> indices;
    Json blueprints = Json::array();
    Json problems = Json::array();
    for (const Best* best : thinned(all, most)) {
      Json slowdowns = Json::array();
      Rows row = connection.query(
          "SELECT blueprint_id, time_us, keys FROM measurements CROSS JOIN blueprints ON id = blueprint_id "
          "WHERE trial_id = ? AND status = 'ok' ORDER BY time_us",
          {best->trial});
      while (row.next()) {
        if (!indices.contains(row.integer(0))) {
          if (indices.size() > max_space_blueprints / parts) continue;
          indices[row.integer(0)] = blueprints.size();
          blueprints.push_back(Json::parse(row.text(2)));
        }
        slowdowns.push_back({indices.at(row.integer(0)), rounded(row.real(1) / best->time_us)});
      }
      problems.push_back({{"problem", best->problem}, {"slowdowns", std::move(slowdowns)}});
    }
    spaces.push_back({{"op", op},
                      {"of", all.size()},
                      {"blueprints", std::move(blueprints)},
                      {"problems", std::move(problems)}});
  }
  return spaces;
}

/// The runs of the same device model and cache mode, each against this run on the problems that they share.
Json history(Connection& connection, const Run& run, const std::vector<Best>& winners, std::size_t share) {
  Json nights = Json::array();
  std::unordered_map<std::string, const Best*> current;
  for (const Best& best : winners) current[best.problem] = &best;
  std::vector<std::unordered_map<const Best*, double>> times;
  Rows earlier = connection.query(
      "SELECT * FROM (SELECT r.id, label, started_at, git_commit FROM runs r JOIN devices d ON d.id = "
      "device_id "
      "WHERE model = ? AND cache = ? AND started_at <= ? ORDER BY started_at DESC, r.id DESC LIMIT ?) ORDER "
      "BY 3, 1",
      {run.spec.hardware.model, cache_name(run), run.started_at,
       static_cast<std::int64_t>(max_history_runs)});
  while (earlier.next()) {
    std::vector<double> ratios;
    std::unordered_map<const Best*, double> night;
    Rows row = connection.query("SELECT problem, time_us FROM winners WHERE run = ? AND time_us > 0",
                                {earlier.integer(0)});
    while (row.next()) {
      const auto found = current.find(row.text(0));
      if (found == current.end()) continue;
      night[found->second] = row.real(1);
      ratios.push_back(row.real(1) / found->second->time_us);
    }
    if (ratios.empty()) continue;
    times.push_back(std::move(night));
    nights.push_back({{"run", earlier.integer(0)},
                      {"label", earlier.text(1)},
                      {"date", earlier.text(2)},
                      {"commit", earlier.text(3)},
                      {"shared", ratios.size()},
                      {"ratio", geometric_mean(ratios)}});
  }

  // The problems whose time has moved most are those that a reader looks for.
  std::vector<std::pair<double, const Best*>> moved;
  for (const Best& best : winners) {
    double furthest = 0;
    for (const auto& night : times) {
      if (night.contains(&best))
        furthest = std::max(furthest, std::abs(std::log(night.at(&best) / best.time_us)));
    }
    moved.emplace_back(-furthest, &best);
  }
  std::sort(moved.begin(), moved.end());
  moved.resize(std::min(moved.size(), max_history_points / share / (times.size() + 30)));
  Json problems = Json::array();
  for (const auto& [distance, best] : moved) {
    Json series = Json::array();
    for (const auto& night : times) series.push_back(night.contains(best) ? rounded(night.at(best)) : Json());
    problems.push_back({{"problem", best->problem}, {"times", std::move(series)}});
  }
  return {{"nights", std::move(nights)}, {"problems", std::move(problems)}};
}

Json ceilings_of(Connection& connection, RunId run) {
  const std::map<PartId, Ceilings> parts = load_ceilings(connection, run);
  if (parts.empty()) return {};
  const Ceilings& first = parts.begin()->second;
  const double vector_rate = std::ranges::max(first.arithmetic_gop_s);
  return {{"launch_us", rounded(first.launch_us)},
          {"gb_s", rounded(std::max(first.read_gb_s, first.write_gb_s))},
          {"gop_s", rounded(std::max(vector_rate, std::ranges::max(first.matrix_gop_s)))}};
}

/// `share` is the number of runs on the page.
Json run_data(Connection& connection, const Run& run, std::size_t share) {
  const std::vector<Best> winners = load_winners(connection, run.id);
  std::vector<double> efficiencies;
  std::vector<double> table_slowdowns;
  for (const Best& best : winners) {
    if (best.efficiency) efficiencies.push_back(*best.efficiency);
    if (best.table_us) table_slowdowns.push_back(*best.table_us / best.time_us);
  }
  Rows counts =
      connection.query("SELECT problems, results, failures FROM run_summaries WHERE run = ?", {run.id});
  counts.next();
  const auto worst = static_cast<std::ptrdiff_t>(std::min(winners.size(), max_worst_cases / share + 1));
  return {{"id", run.id},
          {"label", run.spec.label},
          {"device", run.spec.hardware.model},
          {"cache", cache_name(run)},
          {"date", run.started_at},
          {"complete", run.complete},
          {"problems", counts.integer(0)},
          {"results", counts.integer(1)},
          {"failures", counts.integer(2)},
          {"efficiency", efficiencies.empty() ? Json() : rounded(median(efficiencies))},
          {"table_slowdown", geometric_mean(table_slowdowns)},
          {"ceilings", ceilings_of(connection, run.id)},
          {"points", rows_of(thinned(winners, max_points / share))},
          {"worst", rows_of({winners.begin(), winners.begin() + worst})},
          {"spaces", blueprint_spaces(connection, winners, share)},
          {"history", history(connection, run, winners, share)}};
}

Json generations(Connection& connection) {
  struct Point {
    std::string op;
    std::string problem;
    double time_a_us;
    double speedup;
  };
  std::map<std::array<std::string, 3>, std::vector<Point>> pairs;
  Rows row = connection.query(
      "SELECT device_a, device_b, cache, op, problem, time_a_us, speedup FROM generations "
      "WHERE device_a < device_b AND speedup > 0");
  while (row.next()) {
    pairs[{row.text(0), row.text(1), row.text(2)}].push_back(
        {row.text(3), row.text(4), row.real(5), row.real(6)});
  }
  Json all = Json::array();
  for (const auto& [names, points] : pairs) {
    std::vector<double> speedups;
    for (const Point& point : points) speedups.push_back(point.speedup);
    Json shown = Json::array();
    for (const Point& point : thinned(points, max_points / pairs.size())) {
      shown.push_back({{"op", point.op},
                       {"problem", point.problem},
                       {"time", rounded(point.time_a_us)},
                       {"speedup", rounded(point.speedup)}});
    }
    all.push_back({{"a", names[0]},
                   {"b", names[1]},
                   {"cache", names[2]},
                   {"problems", points.size()},
                   {"speedup", geometric_mean(speedups)},
                   {"points", std::move(shown)}});
  }
  return all;
}

}  // namespace

Json report_data(Connection& connection, const std::vector<Run>& runs) {
  Json shown = Json::array();
  for (const Run& run : runs) shown.push_back(run_data(connection, run, runs.size()));
  return {{"runs", std::move(shown)}, {"generations", generations(connection)}};
}

}  // namespace tilesweep::db
