#include "tilesweep/tuner/check/check.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "cli_support/run_command.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"
#include "tilesweep/tuner/check/samples.hpp"

namespace tilesweep {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(devices_command, each_back_end_has_a_device_or_a_reason) {
  const auto finished = test::run_tilesweep({"devices"});
  EXPECT_EQ(finished.exit_code, 0) << finished;
  EXPECT_THAT(finished.out, AllOf(ContainsRegex("cuda(:0|: no device): [^\n]"),
                                  ContainsRegex("\nhip(:0|: no device): [^\n]"), HasSubstr("\ncpu: "),
                                  HasSubstr("\ndefault: " + open_device("")->info().name)));
  EXPECT_THAT(finished.out, Not(HasSubstr("it lacks"))) << "a function is missing from an installed library";
}

TEST(check_command, the_cpu_passes_on_every_operation) {
  const auto finished = test::run_tilesweep({"check", "--device", "cpu", "--blueprints", "1"});
  EXPECT_EQ(finished.exit_code, 0) << finished;
  for (const RegisteredOperation& entry : operations()) {
    EXPECT_THAT(finished.out, HasSubstr("ok     " + sample_problems(entry.operation).back().text()));
  }
}

TEST(check_command, an_absent_device_or_a_bad_problem_is_bad_input) {
  EXPECT_EQ(test::run_tilesweep({"check", "--device", "hip:999"}).exit_code, 2);
  EXPECT_EQ(test::run_tilesweep({"check", "resize", "c=0"}).exit_code, 2);
}

/// Runs the reference and the harness, but never an operation's own kernels.
class IdleDevice final : public CpuDevice {
 public:
  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    const bool judges = spec.source.starts_with("kernels/harness/") || spec.source.ends_with("reference.cuh");
    return CpuDevice::load(judges ? spec : KernelSpec{.host = [](const void*, std::int64_t) {}});
  }
};

TEST(check_device, a_device_that_computes_nothing_fails_every_launch) {
  IdleDevice device;
  const RegisteredOperation& entry = operations().front();
  std::size_t failures = 0;
  check_device(device, entry, std::array{sample_problems(entry.operation).front()}, 3,
               [&](const Problem&, std::span<const CheckedLaunch> launches) {
                 EXPECT_THAT(std::vector(launches.begin(), launches.end()),
                             testing::Each(testing::Field(&CheckedLaunch::status, Status::wrong)));
                 failures += std::ranges::count_if(launches, &CheckedLaunch::failed);
               });
  EXPECT_GE(failures, 4);
}

TEST(spread_of, a_few_blueprints_hold_every_value_of_a_large_space) {
  const auto values_in = [](const std::vector<Blueprint>& blueprints) {
    std::set<std::string> words;
    for (const Blueprint& blueprint : blueprints) {
      for (const Word& word : blueprint.words()) words.insert(word.key + "=" + word.value);
    }
    return words;
  };
  const Problem problem = parse_problem("resize c=8 in=64x64 out=96x96 mode=bicubic layout=nhwc");
  const auto space = operation_of(problem).space(problem, typical_hardware("gfx90a"));
  ASSERT_GT(space.size(), 30);
  EXPECT_EQ(values_in(spread_of(space, 12, 1)), values_in(space));
  EXPECT_EQ(spread_of(space, space.size() + 1, 1).size(), space.size());
}

}  // namespace
}  // namespace tilesweep
