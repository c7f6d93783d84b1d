// CUDA and HIP share the code in gpu_*.hpp. Their `Api` is a table of functions, as in cuda/api.hpp.
#pragma once

#include <memory>
#include <mutex>
#include <type_traits>

namespace tilesweep {

/// One GPU. It lasts as long as the process, because at exit the driver may be gone before we are.
template <class Api>
struct GpuContext {
  const Api& api;
  typename Api::Context handle;
  /// Held around calls that may wait for the whole device, and while a gate is shut. The gate would
  /// otherwise wait for a launch that waits for the driver's lock, whose holder waits for the gate.
  std::mutex mutex;

  /// Makes this GPU the thread's current one, and then puts back what was current.
  typename Api::Scope enter() const { return {api, handle}; }
};

/// Enters the GPU for any call but a launch. While an application captures a graph, such a call from any
/// thread would spoil the capture, unless that thread's mode is relaxed.
template <class Api>
class GpuAccess {
 public:
  explicit GpuAccess(const GpuContext<Api>& context) : api_(context.api), scope_(context.enter()) {
    api_.exchange_capture_mode.attempt(&mode_);
  }
  ~GpuAccess() { api_.exchange_capture_mode.attempt(&mode_); }
  GpuAccess(const GpuAccess&) = delete;
  GpuAccess& operator=(const GpuAccess&) = delete;

 private:
  const Api& api_;
  typename Api::Scope scope_;
  std::remove_const_t<decltype(Api::relaxed_capture)> mode_ = Api::relaxed_capture;
};

template <class Api>
typename Api::Stream create_stream(const GpuContext<Api>& context) {
  const GpuAccess access(context);
  typename Api::Stream stream{};
  context.api.create_stream(&stream, Api::non_blocking_stream);
  return stream;
}

}  // namespace tilesweep
