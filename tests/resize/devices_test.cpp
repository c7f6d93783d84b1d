#include "behaviour/fixture.hpp"
#include "support/emulator.hpp"

namespace tilesweep::testing {
namespace {

template <Hardware (*limits)()>
std::shared_ptr<Device> emulate() {
  return std::make_shared<Emulator>(limits());
}

INSTANTIATE_TEST_SUITE_P(host, resize_on,
                         ::testing::Values(DeviceChoice{"cpu", [] { return open_device("cpu"); }},
                                           DeviceChoice{"planes_of_32", emulate<nvidia_limits>},
                                           DeviceChoice{"planes_of_64", emulate<amd_limits>}));

TEST(resize_grid, cubes_beyond_the_limit_of_one_axis_are_folded) {
  Hardware narrow = amd_limits();
  narrow.max_grid_units_x = 7 * 64;
  Emulator device(narrow);
  const Problem problem = parse_problem("resize n=5 c=3 in=9x20 out=10x300 mode=bilinear");
  const Blueprint blueprint =
      Record::of(ResizeBlueprint{.residence = Residence::smem, .planes = 1, .rows = 4});
  const std::vector<Values> inputs = random_inputs(problem, 1);
  EXPECT_TRUE(
      matches(problem, launch(device, problem, blueprint, inputs), reference(device, problem, inputs)));
}

TEST(resize_intents, latency_reads_in_place_with_one_kilobyte_of_shared_memory) {
  Hardware small = nvidia_limits();
  small.shared_bytes = 1024;
  Emulator device(small);
  for (const char* text :
       {"resize c=1 in=941 out=10 mode=bicubic", "resize_backward c=1 in=3x10 out=99x40 mode=lanczos3"}) {
    const Problem problem = parse_problem(text);
    const Blueprint blueprint = resolve_intent(Intent::latency, problem, small);
    EXPECT_EQ(blueprint.as<ResizeBlueprint>().residence, Residence::in_place);
    const std::vector<Values> inputs = random_inputs(problem, 1);
    EXPECT_TRUE(
        matches(problem, launch(device, problem, blueprint, inputs), reference(device, problem, inputs)));
  }
}

}  // namespace
}  // namespace tilesweep::testing
