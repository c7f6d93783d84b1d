#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <latch>
#include <numeric>
#include <thread>

#include "tilesweep/kernels/backends/cpu_device.hpp"

namespace tilesweep {
namespace {

TEST(cpu_device, every_cube_of_a_folded_grid_runs_once_on_any_number_of_threads) {
  const auto kernel = CpuDevice().load({.host = [](const void* params, std::int64_t cube) {
    ++std::atomic_ref((*static_cast<int* const*>(params))[cube]);
  }});
  for (const std::uint32_t units : {1, 2, 5}) {
    std::vector<int> counts(21);
    const int* const params = counts.data();
    kernel->launch({7, 3, units}, &params, nullptr);
    EXPECT_THAT(counts, testing::Each(1));
  }
}

TEST(cpu_device, one_unit_stays_on_the_callers_thread) {
  CpuDevice()
      .load({.host = [](const void*, std::int64_t) { EXPECT_EQ(gettid(), getpid()); }})
      ->launch({.cubes_x = 4}, nullptr, nullptr);
}

TEST(cpu_device, two_units_run_at_once) {
  // Each cube ends only when the other has begun.
  std::latch both(2);
  std::latch* const params = &both;
  CpuDevice()
      .load({.host = [](const void* latch,
                        std::int64_t) { (*static_cast<std::latch* const*>(latch))->arrive_and_wait(); }})
      ->launch({2, 1, 2}, &params, nullptr);
  EXPECT_TRUE(both.try_wait());
}

int count_in_many_launches() {
  const auto kernel = CpuDevice().load(
      {.host = [](const void* params, std::int64_t cube) { ++(*static_cast<int* const*>(params))[cube]; }});
  std::vector<int> counts(6);
  const int* const params = counts.data();
  for (std::uint32_t i = 0; i < 2000; ++i) kernel->launch({6, 1, 1 + i % 4}, &params, nullptr);
  return std::reduce(counts.begin(), counts.end());
}

TEST(cpu_device, many_threads_may_launch_at_once) {
  std::vector<std::jthread> threads(3);
  for (auto& thread : threads) thread = std::jthread([] { EXPECT_EQ(count_in_many_launches(), 12000); });
}

TEST(cpu_device, a_launch_ends_though_its_helpers_never_run_as_in_a_forked_child) {
  count_in_many_launches();
  EXPECT_EXIT(std::exit(count_in_many_launches() == 12000 ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(cpu_device, untimed_replays_run_and_have_no_time) {
  CpuDevice cpu;
  int calls = 0;
  const auto recording = cpu.record([&](Stream) {
    ++calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
  EXPECT_THAT(cpu.time(std::vector<Replay>{{recording.get(), false}, {recording.get()}}),
              testing::ElementsAre(testing::Ge(1000)));
  EXPECT_EQ(calls, 2);
}

TEST(cpu_device, buffers_are_aligned_and_bounded_by_the_machines_memory) {
  CpuDevice cpu;
  EXPECT_EQ(std::bit_cast<std::uintptr_t>(cpu.allocate(1).get()) % 256, 0);
  EXPECT_THROW(cpu.allocate(cpu.hardware().memory_bytes + 1), OutOfMemory);
}

TEST(open_device, one_name_gives_one_object) {
  EXPECT_EQ(open_device("cpu"), open_device("cpu"));
  EXPECT_EQ(open_device(""), open_device(open_device("")->info().name));
}

TEST(open_device, a_name_of_no_device_is_bad_input_and_is_quoted) {
  for (const std::string name :
       {"gpu", "cpu:0", "cuda", "cuda:", "cuda:-1", "cuda:999", "hip:999", "hip:0x"}) {
    EXPECT_THAT([&] { open_device(name); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("'" + name + "'")));
  }
}

}  // namespace
}  // namespace tilesweep
