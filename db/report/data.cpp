#include "tilesweep/db/report/data.hpp"

#include <algorithm>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/db/report/series.hpp"
#include "tilesweep/db/report/trends.hpp"
#include "tilesweep/db/store/load.hpp"

namespace tilesweep::db {
namespace {

using namespace report;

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
          {"table_slowdown", table_slowdowns.empty() ? Json() : rounded(geometric_mean(table_slowdowns))},
          {"ceilings", ceilings_of(connection, run.id)},
          {"points", rows_of(thinned(winners, max_points / share))},
          {"worst", rows_of({winners.begin(), winners.begin() + worst})},
          {"spaces", blueprint_spaces(connection, winners, share)},
          {"history", history(connection, run, winners, share)}};
}

}  // namespace

nlohmann::json report_data(Connection& connection, const std::vector<Run>& runs) {
  Json shown = Json::array();
  for (const Run& run : runs) shown.push_back(run_data(connection, run, runs.size()));
  return {{"runs", std::move(shown)}, {"generations", generations(connection)}};
}

}  // namespace tilesweep::db
