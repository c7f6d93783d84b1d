#include <set>
#include <thread>

#include "cli_support/temp_folder.hpp"
#include "fixtures.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/tuner/autotune/short_list.hpp"

namespace tilesweep::testing {
namespace {

namespace fs = std::filesystem;

/// A two-core CPU with a clock of its own: a launch takes 100 us on one core, and `on_two_us` on two.
class ClockedDevice final : public CpuDevice {
 public:
  explicit ClockedDevice(double on_two_us, std::string compiler = "first")
      : CpuDevice({.name = "cpu", .hardware = limits(), .compiler = std::move(compiler)}),
        on_two_us_(on_two_us) {}

  static Hardware limits() {
    return {.model = "clocked", .max_units = 2, .last_level_cache_bytes = 1 << 14, .memory_bytes = 1 << 30};
  }

  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    return std::make_shared<Charged>(*this, CpuDevice::load(spec));
  }

  std::vector<double> time(std::span<const Replay> replays) override {
    std::vector<double> times;
    for (const Replay& replay : replays) {
      ++timings;
      clock_us_ = 0;
      CpuDevice::time({&replay, 1});
      if (replay.timed) times.push_back(clock_us_);
    }
    return times;
  }

  int timings = 0;

 private:
  struct Charged final : Kernel {
    Charged(ClockedDevice& device, std::shared_ptr<const Kernel> kernel)
        : device(device), kernel(std::move(kernel)) {}
    void launch(const LaunchShape& shape, const void* params, Stream stream) const override {
      device.clock_us_ += shape.units == 2 ? device.on_two_us_ : 100;
      kernel->launch({shape.cubes_x, shape.cubes_y}, params, stream);
    }
    ClockedDevice& device;
    std::shared_ptr<const Kernel> kernel;
  };

  double on_two_us_;
  double clock_us_ = 0;
};

class autotuning : public ::testing::Test {
 protected:
  static Selection tune(const std::shared_ptr<ClockedDevice>& device, const Problem& problem = upsample(2),
                        const Table& table = {}) {
    return Plan(problem, device, {.strategy = Strategy::autotune, .table = table}).selection();
  }

  static std::int64_t planes_of(const Selection& selection) {
    return selection.blueprint.as<ResizeBlueprint>().planes;
  }

  /// The problem's own entry takes 100 us on one core, and the others put the floor at `floor_us`.
  static Table table_with_floor(double floor_us) {
    TableSection section = empty_section(ClockedDevice::limits());
    section.entries = {{upsample(2).record().text(), with_rows(8).text(), 100},
                       {upsample(1, 2).record().text(), with_rows(4).text(), floor_us},
                       {upsample(1000, 1000).record().text(), with_rows(2).text(), 1000}};
    return Table({section});
  }

  test::TempFolder folder;
  ScopedVariable cache{"TILESWEEP_CACHE_DIR", folder / "cache"};
  std::shared_ptr<ClockedDevice> device = std::make_shared<ClockedDevice>(300);
};

TEST_F(autotuning, finds_what_the_intent_misses_and_remembers_it) {
  ASSERT_EQ(planes_of(select(upsample(2), Strategy::throughput, device->hardware())), 2);
  const Selection first = tune(device);
  EXPECT_EQ(planes_of(first), 1);
  EXPECT_EQ(first.source, Source::autotune);
  device->timings = 0;
  EXPECT_EQ(tune(device).blueprint, first.blueprint);
  EXPECT_EQ(device->timings, 0);
}

TEST_F(autotuning, another_compiler_tunes_again) {
  tune(device);
  EXPECT_EQ(planes_of(tune(std::make_shared<ClockedDevice>(50, "second"))), 2);
}

TEST_F(autotuning, damaged_entry_costs_a_new_tuning) {
  tune(device);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "cache/autotune")) {
    std::string text = read_file(entry);
    if (!text.empty()) write_file_atomically(entry, text.replace(text.find("planes=1"), 8, "planes=2"));
  }
  EXPECT_THAT(tune(device).origin, HasSubstr("the best of"));
  EXPECT_THAT(tune(device).origin, HasSubstr("remembered"));
}

TEST_F(autotuning, unwritable_cache_is_no_failure_and_costs_one_tuning_in_a_process) {
  folder.write("cache", "a file in the folder's place");
  EXPECT_EQ(planes_of(tune(device, upsample(3))), 1);
  EXPECT_THAT(tune(device, upsample(3)).origin, HasSubstr("remembered"));
}

TEST_F(autotuning, threads_that_want_one_problem_share_one_tuning) {
  std::atomic<int> tunings = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { tunings += tune(device).origin != "autotune: remembered"; });
  threads.clear();
  EXPECT_EQ(tunings, 1);
}

TEST_F(autotuning, stops_at_the_tables_pick_only_where_that_is_near_the_floor) {
  EXPECT_EQ(tune(std::make_shared<ClockedDevice>(50), upsample(2), table_with_floor(99.5)).blueprint,
            with_rows(8));
  EXPECT_EQ(planes_of(tune(std::make_shared<ClockedDevice>(50, "second"), upsample(2), table_with_floor(40))),
            2);
}

TEST_F(autotuning, short_list_starts_from_the_tables_pick_and_needs_few_kernels) {
  TableSection section = empty_section(nvidia_limits());
  section.entries = {{upsample(2).record().text(), with_rows(8).text(), 1},
                     {upsample(3).record().text(), with_rows(4).text(), 1}};
  const ShortList list = short_list(upsample(2), nvidia_limits(), Table({section}), {});
  std::set<std::vector<std::int32_t>> kernels;
  for (const Blueprint& blueprint : list.blueprints) {
    const auto recipe = operation_of(upsample(2)).resolve(upsample(2), blueprint, nvidia_limits(), {});
    kernels.insert(std::get<0>(recipe)->kernels().front().config);
  }
  EXPECT_EQ(kernels.size(), ShortList::most_kernels);
  ASSERT_GT(list.blueprints.size(), 2 * kernels.size());
  EXPECT_EQ(list.blueprints[0], with_rows(8));
  EXPECT_EQ(list.blueprints[1], with_rows(4));
}

}  // namespace
}  // namespace tilesweep::testing
