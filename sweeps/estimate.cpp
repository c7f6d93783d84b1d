#include "tilesweep/sweeps/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "tilesweep/tuner/measure/settings.hpp"

namespace tilesweep::sweeps {
namespace {

struct Totals {
  double problems = 0;
  double measurements = 0;
};

/// A rough model, which leaves out compiling.
Seconds time_of(const Problem& problem, double blueprints, const Hardware& hardware,
                const Ceilings& ceilings) {
  if (hardware.memory_bytes > 0 && problem.work().bytes() > hardware.memory_bytes) return {};
  const TimingSettings settings;
  // The reference, the check of each output, and each batch's warming up, in samples.
  constexpr double preparing = 50;
  constexpr double verifying = 3;
  constexpr double picks = 2;
  const Seconds sample = sample_time(problem, hardware, ceilings);
  const Seconds finalist_sample = std::max<Seconds>(sample, std::chrono::microseconds(settings.finalist_us));
  const double finalists = std::min<double>(blueprints, settings.finalists) + picks;
  return sample * (preparing + (blueprints + picks + finalists) * verifying +
                   (blueprints + picks) * settings.screening_samples) +
         finalist_sample * finalists * settings.finalist_samples;
}

}  // namespace

Seconds sample_time(const Problem& problem, const Hardware& hardware, const Ceilings& ceilings) {
  const double times_the_floor = hardware.is_cpu() ? 8 : 3;
  return Seconds(1e-6) * std::max<double>(times_the_floor * floor_us(problem.work(), ceilings),
                                          TimingSettings().screening_us);
}

void print_estimate(std::ostream& out, const SweepPlan& plan, const SweepOptions& options,
                    const Hardware& hardware, const Ceilings& ceilings, std::int64_t devices) {
  constexpr std::int64_t most_counted = 2000;
  constexpr double guided_share = 0.1;
  std::map<std::string_view, Totals> by_operation;
  Totals all;
  Seconds duration{};
  for (const auto& [problem, weight] : plan.sample(most_counted)) {
    const auto blueprints = static_cast<double>(plan.blueprint_count(problem, hardware));
    for (Totals* totals : {&by_operation[problem.type().name], &all}) {
      totals->problems += weight;
      totals->measurements += weight * blueprints;
    }
    duration += weight *
                time_of(problem, options.guided ? blueprints * guided_share : blueprints, hardware, ceilings);
  }
  duration = std::min(Seconds(1) + duration / devices, options.budget.value_or(Seconds::max()));

  const bool counted = plan.is_exact() && plan.problem_count() <= most_counted;
  const auto line = [&](const Totals& totals) {
    return fmt::format("{}{:.0f} problems, {:.0f} measurements", counted ? "" : "about ", totals.problems,
                       totals.measurements);
  };
  out << fmt::format("{} x {}: {}\n", devices, hardware.model, line(all));
  for (const auto& [name, totals] : by_operation) out << fmt::format("  {}: {}\n", name, line(totals));
  out << fmt::format("  estimated duration: {}{}\n", duration_text(duration),
                     options.guided ? ", guided" : "");
}

}  // namespace tilesweep::sweeps
