#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <future>
#include <numeric>
#include <thread>

#include "backends/probe.hpp"
#include "tilesweep/kernels/backends/backends.hpp"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep {
namespace {

using testing::DoubleNear;
using testing::Each;

class backend_gpu : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      gpu = open_device(std::string(GetParam()) + ":0");
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  std::vector<int> download(const Buffer& buffer, std::size_t count) const {
    std::vector<int> values(count);
    gpu->download(values.data(), buffer.get(), count * sizeof(int));
    return values;
  }

  /// Adds `addend` to the one int in `value`.
  void add(int addend, const Buffer& value, Stream stream) const {
    const ProbeParams params{value.get(), value.get(), 16};
    gpu->load(probe_kernel("probe_reverse", addend))->launch({.shared_bytes = 16}, &params, stream);
  }

  std::unique_ptr<Recording> record_wait(int microseconds, int launches = 1) const {
    const auto kernel = gpu->load(probe_kernel("probe_wait"));
    const ProbeParams params{.count = microseconds * 1000};
    return gpu->record([&](Stream stream) {
      for (int i = 0; i < launches; ++i) kernel->launch({}, &params, stream);
    });
  }

  std::shared_ptr<Device> gpu;
};

TEST_P(backend_gpu, a_kernel_can_use_all_shared_memory_on_a_folded_grid) {
  std::vector<int> input(6 * 256);
  std::iota(input.begin(), input.end(), 0);
  const Buffer buffer = gpu->copy_of(input);
  const auto bytes = static_cast<std::uint32_t>(gpu->hardware().shared_bytes);
  const ProbeParams params{buffer.get(), buffer.get(), static_cast<int>(bytes)};
  gpu->load(probe_kernel("probe_reverse", 7))->launch({3, 2, 256, bytes}, &params, gpu->stream());
  for (int& value : input) value = (value ^ 255) + 7;
  EXPECT_EQ(download(buffer, input.size()), input);
}

TEST_P(backend_gpu, conversions_match_the_hosts_and_keep_subnormals) {
  const std::vector<float> input{1e-40F,     2e-38F,     1e-6F,     2.0009765625F,
                                 2.0078125F, 2.0234375F, 131040.0F, -3e38F};
  const Buffer source = gpu->copy_of(input);
  const Buffer target = gpu->allocate(input.size() * 16);
  const ProbeParams params{source.get(), target.get()};
  gpu->load(probe_kernel("probe_convert"))->launch({.units = 8}, &params, gpu->stream());
  std::vector<int> expected;
  for (const float value : input) {
    for (int dtype = 0; dtype < 3; ++dtype) expected.push_back(device::encode(dtype, value * 0.5F));
    expected.push_back(std::bit_cast<int>(device::float_of_f16(device::f16_of(value * 0.5F))));
  }
  EXPECT_EQ(download(target, expected.size()), expected);
}

TEST_P(backend_gpu, one_spec_is_one_kernel_from_any_thread) {
  const Buffer value = gpu->copy_of(std::vector{0});
  std::vector<std::future<const Kernel*>> kernels(8);
  for (auto& kernel : kernels) {
    kernel = std::async(std::launch::async, [&] {
      for (int i = 0; i < 100; ++i) add(3, value, gpu->stream());
      return gpu->load(probe_kernel("probe_reverse", 3)).get();
    });
  }
  for (auto& kernel : kernels) EXPECT_EQ(kernel.get(), gpu->load(probe_kernel("probe_reverse", 3)).get());
  EXPECT_EQ(download(value, 1)[0], 2400);
}

TEST_P(backend_gpu, each_replay_runs_its_launches_in_order_and_recording_runs_none) {
  const Buffer value = gpu->copy_of(std::vector{0});
  const auto recording = gpu->record([&](Stream stream) {
    for (int i = 0; i < 300; ++i) add(1, value, stream);
  });
  EXPECT_EQ(download(value, 1)[0], 0);
  const std::vector<Replay> replays{{recording.get()}, {recording.get(), false}, {recording.get()}};
  EXPECT_EQ(gpu->time(replays).size(), 2);
  EXPECT_EQ(download(value, 1)[0], 900);
}

TEST_P(backend_gpu, other_threads_load_allocate_and_copy_during_captures_and_timings) {
  std::atomic<bool> done = false;
  auto other = std::async(std::launch::async, [&] {
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> finish(
        &done, [](auto* flag) { *flag = true; });
    for (int i = 0; i < 600; ++i) {
      const Buffer value = gpu->copy_of(std::vector{i});
      add(i % 8, value, gpu->stream());
      EXPECT_EQ(download(value, 1)[0], i + i % 8);
    }
  });
  const Buffer value = gpu->copy_of(std::vector{0});
  int replays = 0;
  for (; !done; ++replays) {
    const auto recording = gpu->record([&](Stream stream) { add(1, value, stream); });
    gpu->time(std::vector<Replay>{{recording.get()}});
  }
  other.get();
  EXPECT_EQ(download(value, 1)[0], replays);
}

TEST_P(backend_gpu, a_capture_that_throws_leaves_the_device_usable) {
  EXPECT_THROW(gpu->record([](Stream) { throw std::logic_error("on purpose"); }), std::logic_error);
  const Buffer value = gpu->copy_of(std::vector{1});
  const auto recording = gpu->record([&](Stream stream) { add(1, value, stream); });
  gpu->time(std::vector<Replay>{{recording.get()}});
  EXPECT_EQ(download(value, 1)[0], 2);
}

TEST_P(backend_gpu, running_out_of_memory_leaves_the_device_usable) {
  EXPECT_THROW(gpu->allocate(std::size_t{1} << 44), OutOfMemory);
  EXPECT_EQ(std::bit_cast<std::uintptr_t>(gpu->allocate(0).get()) % 256, 0);
  EXPECT_EQ(download(gpu->copy_of(std::vector{5}), 1)[0], 5);
}

TEST_P(backend_gpu, a_buffer_may_be_dropped_while_a_launch_uses_it) {
  if (gpu->hardware().platform != Platform::nvidia) GTEST_SKIP() << "the waiting kernel reads NVIDIA's timer";
  const Buffer target = gpu->allocate(4);
  Buffer source = gpu->copy_of(std::vector<int>(16 << 20, 9));
  const auto copy = gpu->load(probe_kernel("probe_reverse"));
  const ProbeParams wait{.count = 20'000'000};
  const ProbeParams params{source.get(), target.get(), 16};
  gpu->load(probe_kernel("probe_wait"))->launch({}, &wait, gpu->stream());
  copy->launch({.shared_bytes = 16}, &params, gpu->stream());
  source.reset();
  EXPECT_EQ(download(target, 1)[0], 9);
}

TEST_P(backend_gpu, the_timer_finds_a_known_duration_from_the_first_replay_on) {
  if (gpu->hardware().platform != Platform::nvidia) GTEST_SKIP() << "the waiting kernel reads NVIDIA's timer";
  for (const int microseconds : {100, 2000}) {
    std::vector<double> firsts;
    for (int i = 0; i < 9; ++i) {
      const auto recording = record_wait(microseconds);
      firsts.push_back(gpu->time(std::vector<Replay>{{recording.get()}})[0]);
    }
    std::ranges::sort(firsts);
    // The events and the graph's start cost a few microseconds, which a sample spreads over its launches.
    EXPECT_THAT(firsts[4], DoubleNear(microseconds + 4, 6));
  }
}

TEST_P(backend_gpu, an_untimed_replay_is_outside_its_neighbours_times) {
  if (gpu->hardware().platform != Platform::nvidia) GTEST_SKIP() << "the waiting kernel reads NVIDIA's timer";
  const auto brief = record_wait(100);
  const auto lasting = record_wait(5000);
  const std::vector<Replay> replays{{brief.get()}, {lasting.get(), false}, {brief.get()}};
  EXPECT_THAT(gpu->time(replays), Each(DoubleNear(150, 55)));
}

TEST_P(backend_gpu, the_survey_describes_the_device_that_opens) {
  const auto reports = survey_backends();
  const DeviceInfo& listed = std::ranges::find(reports, GetParam(), &BackendReport::name)->devices.at(0);
  EXPECT_EQ(listed.hardware, gpu->hardware());
  EXPECT_EQ(listed.uuid, gpu->info().uuid);
  EXPECT_EQ(listed.compiler, gpu->info().compiler);
}

TEST_P(backend_gpu, sensors_are_plausible) {
  const Sensors sensors = gpu->sensors();
  if (!sensors.core_mhz) GTEST_SKIP() << "this device reports no sensors";
  EXPECT_THAT(sensors.core_mhz, testing::Optional(testing::AllOf(testing::Gt(100), testing::Lt(5000))));
  EXPECT_THAT(sensors.temperature_c, testing::Optional(testing::AllOf(testing::Gt(0), testing::Lt(120))));
  EXPECT_THAT(sensors.power_w.value_or(100), DoubleNear(1000, 999));
}

INSTANTIATE_TEST_SUITE_P(each, backend_gpu, testing::Values("cuda", "hip"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace tilesweep
