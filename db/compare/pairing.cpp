#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/compare/compare.hpp"

namespace tilesweep::db {
namespace {

std::string describe(const Run& run) {
  return printable(fmt::format("run {} ({}, {} cache{})", run.id, run.spec.hardware.model, cache_name(run),
                               run.complete ? "" : ", incomplete"));
}

}  // namespace

std::vector<Comparison> compare(const Reader& reader, std::string_view before, std::string_view after,
                                const CompareOptions& options) {
  const std::vector<Run> firsts = reader.find_runs(before, Reader::Prefer::complete);
  // Falling back to an older run would pass a night whose sweep died.
  const std::vector<Run> seconds = reader.find_runs(after, Reader::Prefer::latest);
  const bool one_each = firsts.size() == 1 && seconds.size() == 1;
  const bool one_was_asked_for = std::to_string(seconds.front().id) == after;

  std::vector<Comparison> comparisons;
  for (const Run& first : firsts) {
    const auto second = std::find_if(seconds.begin(), seconds.end(), [&](const Run& run) {
      return cache_name(run) == cache_name(first) &&
             (one_each || run.spec.hardware.model == first.spec.hardware.model);
    });
    if (second != seconds.end()) {
      comparisons.push_back(compare_runs(reader, first, *second, options));
    } else if (!one_was_asked_for) {
      comparisons.push_back({.before = first,
                             .findings = {{.verdict = Verdict::missing,
                                           .subject = "device",
                                           .detail = fmt::format("'{}' has no run on it", after)}}});
    }
  }
  if (std::none_of(comparisons.begin(), comparisons.end(),
                   [](const auto& pair) { return pair.after.has_value(); })) {
    throw InputError(
        fmt::format("'{}' and '{}' have no device model and cache mode in common: they hold {} and {}",
                    before, after, describe(firsts.front()), describe(seconds.front())));
  }
  return comparisons;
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
