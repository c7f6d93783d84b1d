#include "tilesweep/tuner/measure/timer.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "measure/saboteur.hpp"
#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/kernels/harness/probes.hpp"
#include "tilesweep/tuner/measure/ceilings.hpp"

namespace tilesweep::testing {
namespace {

Tensors tensors_of(std::int64_t bytes) {
  const Tensor tensor{"buffer", {bytes / 4}, Dtype::f32, Layout::nchw};
  return {{tensor}, tensor};
}

class timer : public OnDevice {};
ON_CPU_AND_GPU(timer);

TEST_P(timer, reads_a_kernel_of_known_duration) {
  Timer timer(*device, 4);
  for (const CacheMode cache : {CacheMode::cold, CacheMode::warm}) {
    timer.set_buffers(tensors_of(4096), {.read_bytes = 4096, .written_bytes = 4096}, cache);
    for (const int duration_us : {10, 50, 400}) {
      const Probe wait = waiting_probe(*device, std::chrono::microseconds(duration_us));
      Series series{[&](const Arguments&, Stream stream) { wait.launch(stream); }};
      timer.measure(std::array{&series}, 31, 200);
      ASSERT_EQ(series.samples_us.size(), 31);
      // Other work on the machine can only add, so the least is the sample to hold to the upper bound.
      // A launch comes on top of the wait, and some GPUs' clocks tick only once a microsecond.
      EXPECT_GE(median(series.samples_us), 0.99 * duration_us);
      EXPECT_LE(std::ranges::min(series.samples_us), 1.01 * duration_us + timer.launch_us() + 1.5);
    }
  }
}

TEST_P(timer, ceilings_are_measured_and_plausible) {
  const Ceilings ceilings = measure_ceilings(*device);
  const auto within = [](double least, double most) {
    return ::testing::AllOf(::testing::Gt(least), ::testing::Lt(most));
  };
  EXPECT_THAT(ceilings.launch_us, within(0, 50));
  EXPECT_THAT(ceilings.read_gb_s, within(0.1, 3e4));
  EXPECT_THAT(ceilings.write_gb_s, within(0.1, 3e4));
  EXPECT_THAT(ceilings.arithmetic_gop_s, ::testing::Each(within(0.1, 2e6)));
}

TEST(timer_buffers, are_walked_when_cold_and_reused_when_warm) {
  CpuDevice device(small_cpu());
  Timer timer(device, 4);
  for (const CacheMode cache : {CacheMode::cold, CacheMode::warm}) {
    timer.set_buffers(tensors_of(4096), {.read_bytes = 4096, .written_bytes = 4096}, cache);
    std::set<const void*> seen;
    Series series{[&](const Arguments& arguments, Stream) {
      seen.insert({arguments.inputs[0], arguments.output});
    }};
    timer.measure(std::array{&series}, 40, 100);
    if (cache == CacheMode::cold) {
      EXPECT_EQ(timer.span(), 4 * device.hardware().last_level_cache_bytes);
      EXPECT_GT(seen.size() * 4096, timer.span());
    } else {
      EXPECT_EQ(seen.size(), 2);
    }
  }
}

TEST(timer_buffers, span_a_gibibyte_where_the_cache_is_unknown) {
  DeviceInfo info = small_cpu();
  info.hardware.last_level_cache_bytes = 0;
  CpuDevice device(info);
  EXPECT_EQ(Timer(device, 4).cold_span(), 1 << 30);
}

TEST(timer_on_a_cpu, counts_the_samples_in_which_another_thread_took_its_core) {
  CpuDevice device(small_cpu());
  Timer timer(device, 4);
  timer.set_buffers(tensors_of(4096), {.read_bytes = 4096, .written_bytes = 4096}, CacheMode::cold);
  Series alone{[](const Arguments&, Stream) {}};
  timer.measure(std::array{&alone}, 9, 100);
  EXPECT_LT(alone.interrupted, 3);

  std::atomic<int> turns = 0;
  Series crowded{[&](const Arguments&, Stream) {
    for (const int seen = turns; turns < seen + 2;) sched_yield();
  }};
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    const std::jthread rival([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++turns) sched_yield();
    });
    timer.measure(std::array{&crowded}, 9, 1);
  }).join();
  EXPECT_GT(crowded.interrupted, 4);
}

TEST(ring, never_lets_a_slot_come_back_within_the_span) {
  std::mt19937 random(1);
  const auto draw = [&](std::int64_t most) { return 1 + static_cast<std::int64_t>(random() % most); };
  for (int trial = 0; trial < 200; ++trial) {
    const std::int64_t span = 1000, touched = draw(trial % 2 == 0 ? 60 : 1500);
    Ring ring(span, touched, touched * draw(6), draw(8000));
    std::vector<std::pair<std::int64_t, std::int64_t>> runs;
    for (std::int64_t count = draw(6); count > 0; --count) {
      const std::int64_t launches = std::min(draw(30), ring.longest_run());
      runs.emplace_back(ring.take(launches), launches);
    }
    // The distinct slots used since each slot's last use, as an LRU cache would count them.
    std::vector<std::int64_t> recent;
    for (int turn = 0; turn < 20; ++turn) {
      const auto [first, launches] = runs[random() % runs.size()];
      if (!ring.is_cold(first, launches)) {
        ring.note_eviction();
        recent.clear();
      }
      ring.note_run(first, launches);
      for (std::int64_t i = 0; i < launches; ++i) {
        const std::int64_t slot = (first + i) % ring.slots();
        if (const auto last = std::ranges::find(recent, slot); last != recent.end()) {
          ASSERT_GE((recent.end() - last - 1) * touched, span) << "trial " << trial;
          recent.erase(last);
        }
        recent.push_back(slot);
      }
    }
  }
}

TEST(ring, needs_no_eviction_while_runs_follow_each_other) {
  Ring ring(1000, 30, 30, 8000);
  ring.note_eviction();
  for (int turn = 0; turn < 100; ++turn) {
    const std::int64_t first = ring.take(7);
    ASSERT_TRUE(ring.is_cold(first, 7));
    ring.note_run(first, 7);
  }
}

TEST(statistics, one_stray_sample_moves_neither_the_time_nor_the_noise) {
  const Measurement measurement = summarise(std::array{10.1, 9.9, 500.0, 10.0, 9.8});
  EXPECT_THAT(measurement.samples_ns, ::testing::ElementsAre(10100, 9900, 500000, 10000, 9800));
  EXPECT_DOUBLE_EQ(measurement.time_us, 10);
  EXPECT_NEAR(measurement.noise, 0.014826, 1e-9);
  EXPECT_EQ(median({4, 1, 2, 3}), 2.5);
}

}  // namespace
}  // namespace tilesweep::testing
