#pragma once

#include <optional>

#include "tilesweep/kernels/harness/check.hpp"
#include "tilesweep/kernels/harness/stream.hpp"
#include "tilesweep/kernels/operation.hpp"
#include "tilesweep/tuner/measure/ring.hpp"
#include "tilesweep/tuner/measure/scratch.hpp"
#include "tilesweep/tuner/measure/settings.hpp"

namespace tilesweep {

/// The samples of one launcher.
struct Series {
  std::function<void(const Arguments&, Stream)> launch;
  void* workspace = nullptr;
  /// A guess at one launch, from which a sample's length is planned. It is corrected where it is too high.
  double expected_us = 1e9;
  /// Of one launch.
  std::vector<double> samples_us;
  /// Samples on a CPU during which the system gave this process's cores to others.
  std::size_t interrupted = 0;

  // The timer's own.
  std::int64_t launches = 0;
  std::int64_t first_slot = 0;
  std::shared_ptr<const Recording> recording;
};

/// Times launches in recordings, on buffers of random values. The device must outlive it.
class Timer {
 public:
  /// Called about four times a second in a long measurement.
  using Heartbeat = std::function<void()>;

  Timer(Device& device, int cache_multiple);

  /// Of an empty kernel, among others in a recording.
  double launch_us() const { return launch_us_; }
  /// What timing a recording adds to it. Samples are net of this.
  double overhead_us() const { return overhead_us_; }
  /// The bytes that pass between two cold uses of a buffer.
  std::int64_t cold_span() const { return cold_span_; }
  /// The same for the present buffers, which is less where they are warm.
  std::int64_t span() const { return cache_ == CacheMode::cold ? cold_span_ : touched_; }

  /// Makes buffers for these tensors, in the last ones' memory where that is enough. Throws OutOfMemory.
  void set_buffers(const Tensors& tensors, const Work& work, CacheMode cache,
                   Alignment alignment = Alignment::vector);
  /// Gives the device memory back, until the next set_buffers().
  void release();

  /// Starts each series afresh, with interleaved samples of about `sample_us` each.
  void measure(std::span<Series* const> all, int samples, double sample_us, const Heartbeat& heartbeat = {});
  /// Adds samples to series that were measured on the present buffers.
  void extend(std::span<Series* const> all, int samples, const Heartbeat& heartbeat = {});

 private:
  /// Memory that holds random values of one type, or only earlier outputs.
  struct Pool {
    Scratch memory;
    std::int64_t filled = 0;
    Dtype dtype = Dtype::f32;
  };
  struct Queue;

  void calibrate();
  void reserve(Pool& pool, std::int64_t bytes, Dtype dtype);
  std::int64_t launches_in(double sample_us, double launch_us) const;
  void record(Series& series);
  void enqueue(Series& series, Queue& queue);

  Device& device_;
  CheckKernels check_;
  StreamKernel stream_;
  std::int64_t cold_span_;
  double launch_us_ = 0;
  double overhead_us_ = 0;

  Pool inputs_, outputs_, evicted_;
  CacheMode cache_ = CacheMode::cold;
  std::int64_t touched_ = 0;
  Ring ring_;
  /// Where each tensor lies in a slot, and the sizes of a slot's two parts.
  std::vector<std::int64_t> input_offsets_;
  std::int64_t output_offset_ = 0;
  std::int64_t input_stride_ = 0;
  std::int64_t output_stride_ = 0;
  std::unique_ptr<Recording> eviction_;
};

}  // namespace tilesweep
