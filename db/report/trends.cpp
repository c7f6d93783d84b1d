#include "tilesweep/db/report/trends.hpp"

#include <algorithm>

#include "tilesweep/cost_model/statistics.hpp"

namespace tilesweep::db::report {

Json history(Connection& connection, const Run& run, const std::vector<Best>& winners, std::size_t share) {
  Json nights = Json::array();
  std::unordered_map<std::string, const Best*> current;
  for (const Best& best : winners) current[best.problem] = &best;
  std::vector<std::unordered_map<const Best*, double>> times;
  Rows earlier = connection.query(
      "SELECT * FROM (SELECT r.id, label, started_at, git_commit FROM runs r "
      "               JOIN devices d ON d.id = device_id WHERE model = ? AND cache = ? AND started_at <= ? "
      "               ORDER BY started_at DESC, r.id DESC LIMIT ?) "
      "ORDER BY 3, 1",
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
                      {"ratio", rounded(geometric_mean(ratios))}});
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
                   {"speedup", rounded(geometric_mean(speedups))},
                   {"points", std::move(shown)}});
  }
  return all;
}

}  // namespace tilesweep::db::report
