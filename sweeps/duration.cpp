#include "tilesweep/sweeps/duration.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <map>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/words.hpp"

namespace tilesweep::sweeps {

Seconds parse_duration(std::string_view option, std::string_view text) {
  static const std::map<std::string, double> units{{"ms", 1e-3}, {"s", 1},    {"m", 60},
                                                   {"min", 60},  {"h", 3600}, {"d", 86400}};
  const std::string lower = lower_case(text);
  double total = 0;
  for (std::size_t at = 0; at < lower.size();) {
    double number = 0;
    const char* rest =
        std::from_chars(&lower[at], lower.data() + lower.size(), number, std::chars_format::fixed).ptr;
    const std::size_t unit_at = rest - lower.data();
    at = std::min(lower.find_first_of("0123456789", unit_at), lower.size());
    const auto unit = units.find(lower.substr(unit_at, at - unit_at));
    // A bare number is refused: Slurm reads it as minutes, and sleep as seconds.
    total = unit == units.end() || number < 0 ? NAN : total + number * unit->second;
  }
  if (total > 0 && total <= 365 * 86400) return Seconds(total);
  throw InputError(
      fmt::format("{} {} is not allowed: it must be a time with a unit, above 0 and at most 365d, such as "
                  "90s, 30m or 1h30m",
                  option, text));
}

std::string duration_text(Seconds duration) {
  if (duration.count() < 59.95) return fmt::format("{:.1f}s", duration.count());
  const std::int64_t seconds = std::llround(duration.count());
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  if (seconds < 2 * 86400) return fmt::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
  return fmt::format("{}d{:02}h", seconds / 86400, seconds / 3600 % 24);
}

}  // namespace tilesweep::sweeps
