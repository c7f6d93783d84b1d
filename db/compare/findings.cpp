#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/db/compare/compare.hpp"

namespace tilesweep::db {

std::string describe(const Run& run) {
  return printable(fmt::format("run {} ({}, {} cache{})", run.id, run.spec.hardware.model, cache_name(run),
                               run.complete ? "" : ", incomplete"));
}

std::int64_t Comparison::count(Verdict verdict) const {
  return std::count_if(findings.begin(), findings.end(),
                       [&](const Finding& one) { return one.verdict == verdict; });
}

std::string Comparison::summary() const {
  if (!after) return describe(before) + " has nothing to be compared with";
  return fmt::format(
      "{} to {}: {} regressions, {} new failures, {} missing, {} gains. Over {} problems, the winners' time "
      "changed by {:+.1f}%, with {:+.1f}% of drift",
      describe(before), describe(*after), count(Verdict::regression), count(Verdict::new_failure),
      count(Verdict::missing), count(Verdict::gain), problems, 100 * (time_ratio - 1), 100 * (drift - 1));
}

void print_findings(const std::vector<Comparison>& comparisons, Format format, std::ostream& out) {
  constexpr std::array verdict_names{"regression", "new_failure", "missing", "gain"};
  const auto is_quiet = [](const Comparison& comparison) { return comparison.findings.empty(); };
  if (format == Format::table && std::all_of(comparisons.begin(), comparisons.end(), is_quiet)) return;
  const auto percent = [](double ratio) { return Cell(100 * (ratio - 1)); };
  Printer printer(out, format,
                  {"verdict", "subject", "device", "run_a", "run_b", "problem", "before_us", "after_us",
                   "change_percent", "drift_percent", "p_value", "detail"});
  for (const Comparison& pair : comparisons) {
    for (const Finding& found : pair.findings) {
      printer.row({verdict_names.at(static_cast<std::size_t>(found.verdict)), found.subject,
                   (pair.after ? *pair.after : pair.before).spec.hardware.model, pair.before.id,
                   pair.after ? Cell(pair.after->id) : Cell(), found.problem, cell_or_null(found.before_us),
                   cell_or_null(found.after_us),
                   found.before_us && found.after_us ? percent(*found.after_us / *found.before_us) : Cell(),
                   found.drift ? percent(*found.drift) : Cell(), cell_or_null(found.p_value), found.detail});
    }
  }
  printer.finish();
}

}  // namespace tilesweep::db
