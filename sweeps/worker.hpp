#pragma once

#include <functional>

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {

/// The supervisor starts its own binary with this subcommand, and with its socket as standard input.
inline constexpr const char* worker_command = "sweep-worker";

/// Where a worker finds its device and the operations.
struct WorkerParts {
  std::function<std::shared_ptr<Device>(std::string_view)> open = open_device;
  std::function<const Operation&(const Problem&)> operation = operation_of;
};

/// Measures what the supervisor sends, until the device fails or the supervisor goes. Throws InputError where
/// no supervisor started this process.
[[noreturn]] void serve(const WorkerParts& parts = {});

}  // namespace tilesweep::sweeps
