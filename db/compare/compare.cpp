#include "tilesweep/db/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/db/compare/significance.hpp"
#include "tilesweep/db/store/encoding.hpp"
#include "tilesweep/db/store/load.hpp"

namespace tilesweep::db {
namespace {

/// More than this is a disturbed measurement of the ceilings or a sick card, and excuses nothing.
constexpr double max_drift = 1.25;

/// The winner or the table's pick. With none, the blueprint is 0; the time is empty unless it is ok.
struct Pick {
  std::int64_t blueprint = 0;
  std::optional<double> time_us;
};

struct Trial {
  std::int64_t id = 0;
  PartId part = 0;
  Work work;
  Pick winner;
  Pick table;
};

/// The finished ones, by problem.
std::map<std::int64_t, Trial> load_trials(Connection& connection, RunId run) {
  std::map<std::int64_t, Trial> trials;
  Rows row = connection.query(
      "SELECT problem_id, id, part_id, "
      "winner_id, (SELECT time_us FROM measurements WHERE trial_id = t.id AND blueprint_id = winner_id), "
      "table_id, (SELECT time_us FROM measurements WHERE trial_id = t.id AND blueprint_id = table_id), "
      "compute_ops, read_bytes, written_bytes, sector_bytes, dtype, bound_by_matrix_rate "
      "FROM trials t WHERE run_id = ? AND finished",
      {run});
  while (row.next()) {
    trials[row.integer(0)] = {row.integer(1),
                              row.integer(2),
                              read_work(row, 7),
                              {row.integer(3), row.real_or_null(4)},
                              {row.integer(5), row.real_or_null(6)}};
  }
  return trials;
}

class Judge {
 public:
  Judge(Connection& connection, const Run& before, const Run& after, const CompareOptions& options)
      : connection_(connection), options_(options), before_(before), after_(after) {
    // Between two models, the difference in their ceilings is the very thing asked about.
    if (before.spec.hardware.model != after.spec.hardware.model) return;
    ceilings_ = load_ceilings(connection, before.id);
    ceilings_.merge(load_ceilings(connection, after.id));
  }

  Comparison judge() {
    Comparison comparison{before_, after_};
    const auto later = load_trials(connection_, after_.id);
    std::vector<double> ratios;
    std::vector<double> drifts;
    for (const auto& [problem, first] : load_trials(connection_, before_.id)) {
      const auto found = later.find(problem);
      if (found == later.end()) {
        findings_.push_back({Verdict::missing, "problem", problem_text(problem), first.winner.time_us});
        continue;
      }
      const Trial& second = found->second;
      judge_pick("winner", problem, first, second, &Trial::winner);
      if (second.table.blueprint != 0) judge_pick("table", problem, first, second, &Trial::table);
      if (!first.winner.time_us || !second.winner.time_us) continue;
      ratios.push_back(*second.winner.time_us / *first.winner.time_us);
      drifts.push_back(drift(first, second));
    }
    drop_chance_findings();
    add_new_faults();
    const auto rank = [](const Finding& one) {
      return std::tuple(one.verdict, one.before_us && one.after_us
                                         ? -std::abs(std::log(*one.after_us / *one.before_us))
                                         : 0);
    };
    std::stable_sort(findings_.begin(), findings_.end(),
                     [&](const Finding& left, const Finding& right) { return rank(left) < rank(right); });
    comparison.findings = std::move(findings_);
    comparison.problems = std::ssize(ratios);
    comparison.time_ratio = geometric_mean(ratios);
    comparison.drift = geometric_mean(drifts);
    return comparison;
  }

 private:
  /// Both floors are of the same work, so that a change in the cost model is not taken for drift.
  double drift(const Trial& first, const Trial& second) const {
    if (!ceilings_.contains(first.part) || !ceilings_.contains(second.part)) return 1;
    return floor_us(second.work, ceilings_.at(second.part)) / floor_us(second.work, ceilings_.at(first.part));
  }

  void judge_pick(const char* subject, std::int64_t problem, const Trial& first, const Trial& second,
                  Pick Trial::*which) {
    const Pick& before = first.*which;
    const Pick& after = second.*which;
    if (!before.time_us) return;
    if (!after.time_us) {
      findings_.push_back({Verdict::new_failure, subject, problem_text(problem), before.time_us});
      findings_.back().detail =
          after.blueprint == 0 ? "no blueprint is ok" : blueprint_text(after) + " is not ok";
      return;
    }
    ++tests_;
    // Drift can excuse a change but never make one: a kernel need not speed up along with the ceilings.
    const double ratio = *after.time_us / *before.time_us;
    const double drifted = drift(first, second);
    const bool slower = ratio > 1;
    const double excuse = slower ? drifted : 1 / drifted;
    const double allowance = excuse > 1 && excuse <= max_drift ? excuse : 1;
    if ((slower ? ratio : 1 / ratio) <= allowance * (1 + options_.minimum_effect)) return;

    Finding finding{slower ? Verdict::regression : Verdict::gain,
                    subject,
                    problem_text(problem),
                    before.time_us,
                    after.time_us,
                    drifted};
    const auto old_samples = samples(first, before);
    const auto new_samples = samples(second, after);
    if (old_samples.size() > 1 && new_samples.size() > 1) {
      finding.p_value = slower ? slower_p_value(new_samples, old_samples, allowance)
                               : slower_p_value(old_samples, new_samples, allowance);
    }
    finding.detail = blueprint_text(after);
    if (before.blueprint != after.blueprint) finding.detail += ", was " + blueprint_text(before);
    if (slower && which == &Trial::winner && !has_result(second, before))
      finding.detail += " (not tried again)";
    findings_.push_back(std::move(finding));
  }

  /// Gains are weighed apart, so that many of them cannot lower the bar for a regression.
  void drop_chance_findings() {
    for (const Verdict verdict : {Verdict::regression, Verdict::gain}) {
      std::vector<double> p_values;
      for (const Finding& one : findings_) {
        if (one.verdict == verdict && one.p_value) p_values.push_back(*one.p_value);
      }
      const double threshold = discovery_threshold(p_values, tests_, options_.false_discovery_rate);
      std::erase_if(findings_,
                    [&](const Finding& one) { return one.verdict == verdict && one.p_value > threshold; });
    }
  }

  void add_new_faults() {
    Rows row = connection_.query(
        "SELECT t.problem_id, count(*), min(b.text), m.status FROM trials t "
        "CROSS JOIN measurements m INDEXED BY faults ON m.trial_id = t.id "
        "CROSS JOIN blueprints b ON b.id = m.blueprint_id "
        "WHERE t.run_id = ?2 AND m.status <> 'ok' AND m.status <> 'refused' AND NOT EXISTS ("
        "  SELECT 1 FROM trials CROSS JOIN measurements ON trial_id = id WHERE run_id = ?1 "
        "  AND problem_id = t.problem_id AND blueprint_id = m.blueprint_id AND status = m.status) "
        "GROUP BY t.problem_id",
        {before_.id, after_.id});
    while (row.next()) {
      const std::string more = row.integer(1) > 1 ? fmt::format(", and {} more", row.integer(1) - 1) : "";
      findings_.push_back({.verdict = Verdict::new_failure,
                           .subject = "blueprint",
                           .problem = problem_text(row.integer(0)),
                           .detail = fmt::format("{}: {}{}", row.text(3), row.text(2), more)});
    }
  }

  std::string problem_text(std::int64_t id) {
    return connection_.text("SELECT text FROM problems WHERE id = ?", {id});
  }
  std::string blueprint_text(const Pick& pick) {
    return connection_.text("SELECT text FROM blueprints WHERE id = ?", {pick.blueprint});
  }
  bool has_result(const Trial& trial, const Pick& pick) {
    return connection_.integer("SELECT 1 FROM measurements WHERE trial_id = ? AND blueprint_id = ?",
                               {trial.id, pick.blueprint}) != 0;
  }
  std::vector<std::int64_t> samples(const Trial& trial, const Pick& pick) {
    return read_samples(
        connection_.text("SELECT samples FROM measurements WHERE trial_id = ? AND blueprint_id = ?",
                         {trial.id, pick.blueprint}));
  }

  Connection& connection_;
  const CompareOptions& options_;
  const Run& before_;
  const Run& after_;
  std::map<PartId, Ceilings> ceilings_;
  std::int64_t tests_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace

Comparison compare_runs(const Reader& reader, const Run& before, const Run& after,
                        const CompareOptions& options) {
  Comparison comparison;
  reader.connection().snapshot(
      [&] { comparison = Judge(reader.connection(), before, after, options).judge(); });
  return comparison;
}

}  // namespace tilesweep::db
