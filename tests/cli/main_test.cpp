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

TEST(command, suggests_nothing_far_fetched_and_never_the_worker) {
  EXPECT_THAT(run_tilesweep({"help"}).err,
              AllOf(HasSubstr("'help'. Allowed: apply,"), HasSubstr("sweep, table")));
}

TEST(command, help_lists_each_operation_s_keys) {
  EXPECT_THAT(run_tilesweep({"bench", "--help"}).out,
              AllOf(HasSubstr("resize [n=1] c=N in=HxW out=HxW mode=nearest|"), HasSubstr("[stride=1x1]"),
                    HasSubstr("[layout=nchw|nhwc]")));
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
