#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/db/compare/compare.hpp"

namespace tilesweep::db {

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

}  // namespace tilesweep::db
