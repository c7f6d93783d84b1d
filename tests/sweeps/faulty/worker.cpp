#include "tilesweep/sweeps/worker.hpp"

#include <cstdlib>
#include <filesystem>

#include "command.hpp"
#include "operation.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"

namespace tilesweep::test {
namespace {

/// "MODEL/CARD" is the CPU under another name, with a cache small enough for quick tests and $FAULTY_COMPILER
/// as its compiler. The card "lost" cannot be opened once the file $FAULTY_MARKER exists.
std::shared_ptr<Device> open_any(std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == name.npos) return open_device(name);
  DeviceInfo info = describe_cpu();
  info.name = info.uuid = name;
  info.hardware.model = name.substr(0, slash);
  info.hardware.max_units = 1;
  info.hardware.last_level_cache_bytes = 1 << 18;
  // Real cards of one model also differ a little in their memory.
  info.hardware.memory_bytes -= name.back();
  if (const char* compiler = std::getenv("FAULTY_COMPILER")) info.compiler = compiler;
  const char* marker = std::getenv("FAULTY_MARKER");
  if (name.ends_with("/lost") && marker != nullptr && std::filesystem::exists(marker)) {
    throw std::runtime_error("the card has fallen off the bus");
  }
  return std::make_shared<CpuDevice>(info);
}

cli::Action define(CLI::App&) {
  return []() -> cli::Exit { sweeps::serve({open_any, faulty_operation}); };
}

const cli::Command command(sweeps::worker_command, "A worker with faults", define);

}  // namespace
}  // namespace tilesweep::test
