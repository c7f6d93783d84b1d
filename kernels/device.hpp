#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/hardware.hpp"
#include "tilesweep/cost_model/measurement.hpp"
#include "tilesweep/kernels/gemm.hpp"
#include "tilesweep/kernels/kernel.hpp"

namespace tilesweep {

struct DeviceInfo {
  /// "cpu", "cuda:0", "hip:1".
  std::string name;
  Hardware hardware;
  /// Of the card; empty for a CPU.
  std::string uuid;
  /// The back end with its driver's version, and the compiler of its kernels with its version.
  std::string driver;
  std::string compiler;
};

/// Device memory, aligned to 256 bytes. It keeps what it needs of its device alive.
using Buffer = std::shared_ptr<std::byte>;

class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Launches that were captured once, to be replayed.
class Recording {
 public:
  virtual ~Recording() = default;
};

/// One replay of a recording, timed or not.
struct Replay {
  const Recording* recording;
  bool timed = true;
};

/// A CPU or one GPU. Failed calls throw std::runtime_error, naming the call. compile(), load(), allocate()
/// and upload() are safe from many threads; record() and time() are for one thread at a time.
class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;
  const Hardware& hardware() const { return info().hardware; }
  virtual Sensors sensors() const { return {}; }

  /// The device's own stream, for work that is not an application's. Copies are ordered on it.
  virtual Stream stream() const = 0;
  virtual void synchronize() = 0;

  /// Throws OutOfMemory.
  virtual Buffer allocate(std::size_t bytes) = 0;
  /// Both return when the copy is complete.
  virtual void upload(void* target, const void* source, std::size_t bytes) = 0;
  virtual void download(void* target, const void* source, std::size_t bytes) = 0;

  /// Fills the caches that load() reads, without touching the device. Throws CompileError.
  virtual void compile(const KernelSpec& /*spec*/) {}
  /// Whether load() has nothing left to do.
  virtual bool is_ready(const KernelSpec& /*spec*/) { return true; }
  /// The kernel can use all of the hardware's shared memory. Throws CompileError.
  virtual std::shared_ptr<const Kernel> load(const KernelSpec& spec) = 0;
  virtual OrRefusal<std::shared_ptr<const Gemm>> load_gemm(const GemmShape& /*shape*/) {
    return Refusal{"this device has no BLAS"};
  }

  /// Captures what `launches` puts on the stream that it is given. A CPU keeps a copy and calls it again.
  virtual std::unique_ptr<Recording> record(const std::function<void(Stream)>& launches) = 0;
  /// Replays back to back on stream(), waits, and returns the microseconds of each timed replay.
  virtual std::vector<double> time(std::span<const Replay> replays) = 0;

  /// Allocates and uploads.
  template <class T>
  Buffer copy_of(const std::vector<T>& values) {
    Buffer buffer = allocate(values.size() * sizeof(T));
    upload(buffer.get(), values.data(), values.size() * sizeof(T));
    return buffer;
  }
};

/// Opens "cpu", "cuda:N" or "hip:N"; "" is the first GPU, else the CPU. One name gives one object for the
/// life of the process. Throws InputError, with the reason, where there is no such device.
std::shared_ptr<Device> open_device(std::string_view name);

}  // namespace tilesweep
