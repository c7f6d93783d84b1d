#include "tilesweep/tuner/measure/timer.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/kernels/harness/probes.hpp"

namespace tilesweep {
namespace {

constexpr std::int64_t most_launches = 256;
/// A CPU's clock costs next to nothing, and on a busy machine each threaded launch can wait a whole time
/// slice.
constexpr std::int64_t most_cpu_launches = 4;
constexpr std::int64_t buffer_alignment = 256;
constexpr std::int64_t span_of_unknown_cache = 1 << 30;
constexpr double heartbeat_us = 250'000;
/// A preemption costs about a millisecond, so fewer than one in this long are within the noise.
constexpr double tolerable_preemption_us = 20'000;

std::int64_t preemptions() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nivcsw;
}

}  // namespace

/// Replays that go to the device together.
struct Timer::Queue {
  std::vector<Replay> replays;
  /// The owner of each timed replay, and its recording, which the owner may have replaced since.
  std::vector<std::pair<Series*, std::shared_ptr<const Recording>>> samples;
  double expected_us = 0;
};

Timer::Timer(Device& device, int cache_multiple) : device_(device), check_(device), stream_(device) {
  const std::int64_t cache = device.hardware().last_level_cache_bytes;
  cold_span_ = cache > 0 ? round_up(cache_multiple * cache, buffer_alignment) : span_of_unknown_cache;
  calibrate();
}

/// Fits a line through the times of a short and a long run of empty kernels.
void Timer::calibrate() {
  constexpr int few = 4, many = 68, rounds = 15;
  const Probe empty = empty_probe(device_);
  const auto run_of = [&](int launches) {
    return device_.record([&empty, launches](Stream stream) {
      for (int i = 0; i < launches; ++i) empty.launch(stream);
    });
  };
  const auto short_run = run_of(few), long_run = run_of(many);

  std::vector<double> short_us, long_us;
  for (int round = 0; round < rounds; ++round) {
    const auto times = device_.time(std::array{Replay{short_run.get()}, Replay{long_run.get()}});
    short_us.push_back(times[0]);
    long_us.push_back(times[1]);
  }
  launch_us_ = std::max((median(long_us) - median(short_us)) / (many - few), 0.0);
  overhead_us_ = std::max(median(short_us) - few * launch_us_, 0.0);
}

/// Filling also maps the pages, which would otherwise happen in a timed launch.
void Timer::reserve(Pool& pool, std::int64_t bytes, Dtype dtype) {
  if (pool.memory.reserve(device_, bytes) || dtype != pool.dtype) pool.filled = 0;
  pool.dtype = dtype;
  if (bytes <= pool.filled) return;
  check_.fill(pool.memory.data() + pool.filled, bytes - pool.filled, dtype, device_.stream());
  pool.filled = bytes;
}

void Timer::set_buffers(const Tensors& tensors, const Work& work, CacheMode cache, Alignment alignment) {
  const auto place = [&](const Tensor& tensor, std::int64_t& stride) {
    const std::int64_t offset = stride + (alignment == Alignment::element ? element_bytes(tensor.dtype) : 0);
    stride = round_up(offset + tensor.bytes(), buffer_alignment);
    return offset;
  };
  input_offsets_.clear();
  input_stride_ = output_stride_ = 0;
  for (const Tensor& input : tensors.inputs) input_offsets_.push_back(place(input, input_stride_));
  output_offset_ = place(tensors.output, output_stride_);

  cache_ = cache;
  touched_ = std::max<std::int64_t>({work.bytes(), work.sector_bytes, 1});
  // A sparse problem touches little of its buffers; past this much memory, evictions make up the span.
  const std::int64_t budget = std::min(8 * cold_span_, device_.hardware().memory_bytes / 8);
  ring_ = Ring(cache == CacheMode::cold ? cold_span_ : 0, touched_,
               std::max<std::int64_t>(input_stride_ + output_stride_, 1), budget);
  // Rounding up spares most problems an allocation.
  const auto pool_bytes = [&](std::int64_t stride) {
    return cache == CacheMode::cold && !device_.hardware().is_cpu()
               ? round_up(ring_.slots() * stride, cold_span_)
               : ring_.slots() * stride;
  };
  reserve(inputs_, pool_bytes(input_stride_), work.dtype);
  reserve(outputs_, pool_bytes(output_stride_), Dtype::f32);
  if (cache == CacheMode::warm) return;

  // It writes the same share as the problem. After reads alone, the cache would swallow a sample's first
  // writes for free; after writes alone, the sample would pay for writing them back.
  reserve(evicted_, cold_span_, Dtype::f32);
  const double written_share = static_cast<double>(work.written_bytes) / touched_;
  const std::int64_t written = round_up(std::llround(written_share * cold_span_), buffer_alignment);
  eviction_ = device_.record([this, written](Stream stream) {
    std::byte* memory = evicted_.memory.data();
    stream_.launch(memory + written, cold_span_ - written, memory, written, stream);
  });
}

void Timer::release() {
  eviction_.reset();
  inputs_ = outputs_ = evicted_ = {};
}

std::int64_t Timer::launches_in(double sample_us, double launch_us) const {
  const std::int64_t limit = device_.hardware().is_cpu() ? most_cpu_launches : most_launches;
  const auto most = static_cast<double>(std::min(limit, ring_.longest_run()));
  return std::llround(std::clamp(sample_us / std::max(launch_us, 1e-3), 1.0, most));
}

void Timer::record(Series& series) {
  series.first_slot = ring_.take(series.launches);
  // The addresses are worked out here, because a CPU runs the function below inside the timed region.
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  for (std::int64_t i = 0; i < series.launches; ++i) {
    const std::int64_t slot = (series.first_slot + i) % ring_.slots();
    for (const std::int64_t offset : input_offsets_) {
      inputs.push_back(inputs_.memory.data() + slot * input_stride_ + offset);
    }
    outputs.push_back(outputs_.memory.data() + slot * output_stride_ + output_offset_);
  }
  series.recording = device_.record([&series, inputs, outputs, each = input_offsets_.size()](Stream stream) {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      series.launch({inputs.data() + i * each, outputs[i], series.workspace}, stream);
    }
  });
}

void Timer::enqueue(Series& series, Queue& queue) {
  const bool cpu = device_.hardware().is_cpu();
  // On a CPU recording is free and eviction is dear, so every sample moves on to fresh slots.
  if (!series.recording || cpu) record(series);
  // A GPU has been idle, or verifying, so something untimed comes first to bring it to a steady state.
  const bool leads = queue.replays.empty();
  if (cache_ == CacheMode::warm) {
    if (leads) queue.replays.push_back({series.recording.get(), false});
  } else if ((leads && !cpu) || !ring_.is_cold(series.first_slot, series.launches)) {
    queue.replays.push_back({eviction_.get(), false});
    ring_.note_eviction();
  }
  ring_.note_run(series.first_slot, series.launches);
  queue.replays.push_back({series.recording.get()});
  queue.samples.emplace_back(&series, series.recording);
  queue.expected_us += series.expected_us * series.launches;
}

void Timer::extend(std::span<Series* const> all, int samples, const Heartbeat& heartbeat) {
  const bool cpu = device_.hardware().is_cpu();
  Queue queue;
  double since_heartbeat_us = 0;
  const std::size_t total = all.size() * samples;
  for (std::size_t turn = 0; turn < total; ++turn) {
    enqueue(*all[turn % all.size()], queue);
    const bool last = turn + 1 == total;
    if (!last && !cpu && queue.expected_us < heartbeat_us) continue;
    const std::int64_t before = cpu ? preemptions() : 0;
    const std::vector<double> times = device_.time(queue.replays);
    const auto switches = static_cast<double>(cpu ? preemptions() - before : 0);
    for (std::size_t i = 0; i < times.size(); ++i) {
      Series& owner = *queue.samples[i].first;
      owner.samples_us.push_back((times[i] - overhead_us_) / owner.launches);
      owner.interrupted += switches * tolerable_preemption_us > times[i] ? 1 : 0;
      since_heartbeat_us += times[i];
    }
    queue = {};
    if (last || !heartbeat || since_heartbeat_us < heartbeat_us / 2) continue;
    heartbeat();
    since_heartbeat_us = 0;
  }
}

void Timer::measure(std::span<Series* const> all, int samples, double sample_us, const Heartbeat& heartbeat) {
  // A series is taken again only with more than twice the launches, so this ends.
  for (std::vector<Series*> pending(all.begin(), all.end()); !pending.empty();) {
    for (Series* series : pending) {
      series->samples_us.clear();
      series->interrupted = 0;
      series->recording.reset();
      series->launches = launches_in(sample_us, series->expected_us);
    }
    extend(pending, samples, heartbeat);
    for (Series* series : pending) series->expected_us = median(series->samples_us);
    std::erase_if(pending, [&](const Series* series) {
      return launches_in(sample_us, series->expected_us) <= 2 * series->launches;
    });
  }
}

}  // namespace tilesweep
