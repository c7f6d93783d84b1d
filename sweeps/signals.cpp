#include "tilesweep/sweeps/signals.hpp"

#include <atomic>

namespace tilesweep::sweeps {
namespace {

std::atomic<bool> requested = false;

}  // namespace

void catch_stop_signals() {
  for (const int signal : stop_signals) {
    const auto before = std::signal(signal, [](int) { requested = true; });
    const bool under_nohup = signal == SIGHUP && before == SIG_IGN;
    if (under_nohup) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A parent may have left it ignored, which would discard the workers' exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
}

bool stop_requested() { return requested; }

}  // namespace tilesweep::sweeps
