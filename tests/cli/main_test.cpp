#include <gmock/gmock.h>

#include "cli_support/run_command.hpp"

namespace tilesweep::test {
namespace {

using ::testing::HasSubstr;

TEST(command, alone_lists_its_subcommands) {
  const Finished finished = run_tilesweep({});
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.err, HasSubstr("precompile"));
}

TEST(command, suggests_the_nearest_subcommand) {
  const Finished finished = run_tilesweep({"swep", "grid.toml"});
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.err, HasSubstr("did you mean 'sweep'?"));
}

TEST(command, prints_its_version) {
  EXPECT_THAT(run_tilesweep({"--version"}).out, ::testing::MatchesRegex("tilesweep [0-9.]+\n"));
}

TEST(command, takes_a_device_in_any_letter_case) {
  EXPECT_EQ(run_tilesweep({"select", "resize c=1 in=2 scale=2 mode=nearest", "--device", "CPU"}).exit_code,
            0);
}

}  // namespace
}  // namespace tilesweep::test
