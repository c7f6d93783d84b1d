#include <gmock/gmock.h>

#include <thread>

#include "cli_support/run_command.hpp"
#include "tilesweep/tilesweep.h"

namespace tilesweep::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* ramp = "resize c=1 in=1x2 out=1x4 mode=bilinear";

TEST(c_api, plan_describes_itself_and_launches) {
  tilesweep_plan* plan = nullptr;
  ASSERT_EQ(tilesweep_plan_create(ramp, "planes=1 rows=3", "cpu", &plan), 0) << tilesweep_last_error();
  EXPECT_THAT(tilesweep_plan_describe(plan), ::testing::AllOf(HasSubstr("rows=3"), HasSubstr("(forced)")));
  EXPECT_EQ(tilesweep_plan_workspace_bytes(plan), 0U);
  std::int64_t shape[4] = {};
  EXPECT_EQ(tilesweep_plan_output_shape(plan, shape), 0);
  EXPECT_THAT(shape, ::testing::ElementsAre(1, 1, 1, 4));
  const float input[] = {0, 4};
  const void* inputs[] = {input};
  float output[4] = {};
  EXPECT_EQ(tilesweep_plan_launch(plan, inputs, output, nullptr, nullptr), 0);
  EXPECT_THAT(output, ::testing::ElementsAre(0, 1, 3, 4));
  EXPECT_EQ(tilesweep_plan_launch(plan, inputs, nullptr, nullptr, nullptr), 2);
  EXPECT_EQ(tilesweep_plan_launch(plan, nullptr, output, nullptr, nullptr), 2);
  tilesweep_plan_destroy(plan);
}

TEST(c_api, bad_input_gives_2_a_null_plan_and_a_message_for_this_thread_alone) {
  int sentinel = 0;
  auto* plan = reinterpret_cast<tilesweep_plan*>(&sentinel);
  EXPECT_EQ(tilesweep_plan_create(ramp, "fastest", "cpu", &plan), 2);
  EXPECT_EQ(plan, nullptr);
  EXPECT_THAT(tilesweep_last_error(), HasSubstr("unknown strategy 'fastest'"));
  std::jthread([] { EXPECT_STREQ(tilesweep_last_error(), ""); }).join();
  EXPECT_EQ(tilesweep_plan_create(nullptr, nullptr, nullptr, &plan), 2);
  EXPECT_EQ(tilesweep_plan_create(ramp, nullptr, "abacus", &plan), 2);
  EXPECT_EQ(tilesweep_plan_create(ramp, nullptr, "cpu", nullptr), 2);
  EXPECT_EQ(tilesweep_plan_launch(nullptr, nullptr, nullptr, nullptr, nullptr), 2);
  tilesweep_plan_destroy(nullptr);
}

TEST(c_api, library_exports_nothing_else) {
  const std::string library = std::filesystem::path(tilesweep_path()).replace_filename("libtilesweep.so");
  EXPECT_EQ(
      Process({"nm", "--dynamic", "--defined-only", "--just-symbols", library}, {"LC_ALL=C"}).wait().out,
      "tilesweep_last_error\ntilesweep_plan_create\ntilesweep_plan_describe\ntilesweep_plan_destroy\n"
      "tilesweep_plan_launch\ntilesweep_plan_output_shape\ntilesweep_plan_workspace_bytes\n");
}

}  // namespace
}  // namespace tilesweep::test
