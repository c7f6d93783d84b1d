#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "tilesweep/sweeps/protocol.hpp"

namespace tilesweep::sweeps {

/// A running worker, seen from the supervisor. Nothing here waits long for it: a process whose kernel hangs
/// may outlast SIGKILL. Make it on the main thread, as the worker dies with the thread that started it.
class WorkerProcess {
 public:
  WorkerProcess();
  ~WorkerProcess();

  Channel& channel() { return *channel_; }
  void kill() const;
  /// How it ended, such as "signal 11 (Segmentation fault)"; empty while it lives.
  const std::optional<std::string>& ending();

 private:
  std::optional<Channel> channel_;
  pid_t pid_ = 0;
  std::optional<std::string> ending_;
};

}  // namespace tilesweep::sweeps
