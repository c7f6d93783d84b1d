#include <gmock/gmock.h>
#include <omp.h>

#include <atomic>
#include <bit>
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

TEST(cpu_device, one_unit_enters_no_parallel_region) {
  CpuDevice()
      .load({.host = [](const void*, std::int64_t) { EXPECT_EQ(omp_get_level(), 0); }})
      ->launch({.cubes_x = 4}, nullptr, nullptr);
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
