#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace tilesweep::sweeps {

/// Its readings mean the same in every process of one machine.
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Moment = std::chrono::time_point<Clock, Seconds>;

/// "90s", "1.5h", "1h30m". Throws InputError, naming `option`.
Seconds parse_duration(std::string_view option, std::string_view text);
/// "4.2s", "12m05s", "3h20m".
std::string duration_text(Seconds duration);

}  // namespace tilesweep::sweeps
