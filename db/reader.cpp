#include "tilesweep/db/reader.hpp"

#include <fmt/core.h>

#include <set>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/db/store/encoding.hpp"
#include "tilesweep/db/store/format.hpp"
#include "tilesweep/db/store/load.hpp"

namespace tilesweep::db {
namespace {

/// Of the runs that pass, the latest of each device model and cache mode.
std::vector<Run> latest_of(const std::vector<Run>& runs, Reader::Prefer prefer,
                           const std::function<bool(const Run&)>& passes) {
  std::map<std::pair<std::string, std::string>, Run> latest;
  for (const Run& run : runs) {
    if (!passes(run)) continue;
    Run& chosen = latest[{run.spec.hardware.model, cache_name(run)}];
    if (prefer == Reader::Prefer::latest || run.complete || !chosen.complete) chosen = run;
  }
  std::vector<Run> chosen;
  chosen.reserve(latest.size());
  for (auto& [key, run] : latest) chosen.push_back(std::move(run));
  return chosen;
}

std::vector<Winner> load_winners(Connection& connection, const std::string& clauses,
                                 Connection::Parameters parameters) {
  std::vector<Winner> winners;
  Rows row = connection.query(
      "SELECT run, device, op, problem, blueprint, time_us, throughput_us, latency_us, table_us "
      "FROM winners " +
          clauses,
      parameters);
  while (row.next()) {
    winners.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4), row.real(5),
                       row.real_or_null(6), row.real_or_null(7), row.real_or_null(8)});
  }
  return winners;
}

}  // namespace

Reader::Reader(const std::filesystem::path& file) : connection_(open_to_read(file)) {}
Reader::~Reader() = default;

std::vector<Run> Reader::runs() const { return load_runs(*connection_); }

std::vector<Run> Reader::latest_runs() const {
  return latest_of(runs(), Prefer::complete, [](const Run& run) { return run.complete && !run.imported; });
}

std::vector<Run> Reader::find_runs(std::string_view id_or_label, Prefer prefer) const {
  const std::vector<Run> all = runs();
  std::vector<Run> found =
      latest_of(all, prefer, [&](const Run& run) { return std::to_string(run.id) == id_or_label; });
  if (found.empty()) {
    found = latest_of(all, prefer,
                      [&](const Run& run) { return !id_or_label.empty() && run.spec.label == id_or_label; });
  }
  if (found.empty()) {
    throw InputError(fmt::format("{}: no run has the id or label '{}'; `tilesweep runs` lists them",
                                 connection_->name(), printable(id_or_label)));
  }
  return found;
}

std::vector<Run> Reader::find_all_runs(const std::vector<std::string>& ids_or_labels) const {
  std::vector<Run> found;
  std::set<RunId> seen;
  for (const std::string& name : ids_or_labels) {
    for (Run& run : find_runs(name)) {
      if (seen.insert(run.id).second) found.push_back(std::move(run));
    }
  }
  return found;
}

void Reader::for_each_problem(RunId run, const std::function<void(const ProblemResults&)>& visit) const {
  Rows row = connection_->query(
      "SELECT t.id, op, text, floor_us, (SELECT text FROM blueprints WHERE id = winner_id), "
      "(SELECT text FROM blueprints WHERE id = throughput_id), "
      "(SELECT text FROM blueprints WHERE id = latency_id), "
      "(SELECT text FROM blueprints WHERE id = table_id) "
      "FROM trials t JOIN problems p ON p.id = problem_id WHERE run_id = ? AND finished ORDER BY text",
      {run});
  while (row.next()) {
    visit({.op = row.text(1),
           .problem = row.text(2),
           .floor_us = row.real(3),
           .winner = row.text(4),
           .picks = {row.text(5), row.text(6), row.text(7)},
           .results = load_results(*connection_, row.integer(0), Detail::times)});
  }
}

std::vector<Winner> Reader::winners(RunId run) const {
  return load_winners(*connection_, "WHERE run = ? ORDER BY trial", {run});
}

std::map<Status, std::int64_t> Reader::status_counts(RunId run) const {
  std::map<Status, std::int64_t> counts;
  // GROUP BY would sort every row.
  Rows row = connection_->query(
      "SELECT status FROM trials t CROSS JOIN measurements ON trial_id = t.id WHERE run_id = ?", {run});
  while (row.next()) ++counts[read_status(row.text(0))];
  return counts;
}

std::vector<Winner> Reader::earlier_winners(std::string_view op, CacheMode cache) const {
  return load_winners(
      *connection_,
      "WHERE trial IN (SELECT id FROM (SELECT t.id, max(r.started_at || format('%20d', r.id)) FROM trials t "
      "JOIN runs r ON r.id = run_id JOIN devices d ON d.id = device_id JOIN problems p ON p.id = problem_id "
      "WHERE p.op = ? AND r.cache = ? AND winner_id IS NOT NULL GROUP BY problem_id, d.model)) "
      "ORDER BY problem, device",
      {std::string(op), choice_name(cache)});
}

}  // namespace tilesweep::db
