#pragma once

#include <array>
#include <csignal>

namespace tilesweep::sweeps {

inline constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

/// From now on those only set stop_requested(), and a closed pipe or a limit on file size is an error of the
/// call that meets it.
void catch_stop_signals();
bool stop_requested();

}  // namespace tilesweep::sweeps
