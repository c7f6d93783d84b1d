#pragma once

#include <atomic>
#include <cstdint>
#include <new>

#include "tilesweep/kernels/backends/gpu_context.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

inline KernelSpec gate_kernel() { return {.source = "kernels/backends/gate.cuh", .entry = "gate"}; }

/// Device::record and Device::time, with graphs and events.
template <class Api>
class GpuTimer {
 public:
  GpuTimer(GpuContext<Api>& context, typename Api::Stream stream, std::shared_ptr<const Kernel> gate)
      : context_(context), stream_(stream), capture_stream_(create_stream(context)), gate_(std::move(gate)) {
    const GpuAccess access(context_);
    void* memory = nullptr;
    api_.allocate_host(&memory, sizeof(*counter_), Api::mapped_host_memory);
    counter_ = new (memory) std::atomic<std::uint64_t>(0);
  }

  /// Captures on a stream of its own, so that other threads' copies stay out of the graph.
  std::unique_ptr<Recording> record(const std::function<void(Stream)>& launches) {
    const GpuAccess access(context_);
    auto recording = std::make_unique<Graph>(context_);
    api_.begin_capture(capture_stream_, Api::relaxed_capture);
    try {
      launches(capture_stream_);
    } catch (...) {
      api_.end_capture.attempt(capture_stream_, &recording->graph);
      throw;
    }
    api_.end_capture(capture_stream_, &recording->graph);
    api_.instantiate_graph(&recording->executable, recording->graph, 0);
    // The first replay would otherwise do this, and be slower than the rest.
    if constexpr (requires { api_.upload_graph; }) api_.upload_graph(recording->executable, stream_);
    return recording;
  }

  std::vector<double> time(std::span<const Replay> replays) {
    const GpuAccess access(context_);
    while (events_.size() < 2 * replays.size()) {
      typename Api::Event event{};
      api_.create_event(&event, 0);
      events_.push_back(event);
    }
    std::size_t timed = 0;
    std::unique_lock lock(context_.mutex);
    for (const Replay& replay : replays) {
      const auto executable = static_cast<const Graph*>(replay.recording)->executable;
      if (replay.timed) {
        enqueue_timed(executable, events_[2 * timed], events_[2 * timed + 1]);
        ++timed;
      } else {
        api_.launch_graph(executable, stream_);
      }
    }
    lock.unlock();
    api_.synchronize_stream(stream_);
    std::vector<double> times(timed);
    for (std::size_t i = 0; i < timed; ++i) {
      float milliseconds = 0;
      api_.elapsed_time(&milliseconds, events_[2 * i], events_[2 * i + 1]);
      times[i] = milliseconds * 1000.0;
    }
    return times;
  }

 private:
  struct Graph final : Recording {
    explicit Graph(const GpuContext<Api>& context) : context(context) {}
    ~Graph() override {
      const GpuAccess access(context);
      if (executable != nullptr) context.api.destroy_executable.attempt(executable);
      if (graph != nullptr) context.api.destroy_graph.attempt(graph);
    }

    const GpuContext<Api>& context;
    typename Api::Graph graph{};
    typename Api::Executable executable{};
  };

  void enqueue_timed(typename Api::Executable executable, typename Api::Event start,
                     typename Api::Event stop) {
    // The layout of GateParams.
    const struct {
      const void* counter;
      std::uint64_t ticket;
    } params{counter_, counter_->load() + 1};
    gate_->launch({}, &params, stream_);
    api_.record_event(start, stream_);
    api_.launch_graph(executable, stream_);
    api_.record_event(stop, stream_);
    counter_->store(params.ticket);
  }

  GpuContext<Api>& context_;
  const Api& api_ = context_.api;
  typename Api::Stream stream_;
  typename Api::Stream capture_stream_;
  std::shared_ptr<const Kernel> gate_;
  std::atomic<std::uint64_t>* counter_;
  std::vector<typename Api::Event> events_;
};

}  // namespace tilesweep
