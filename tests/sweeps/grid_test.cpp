#include <gmock/gmock.h>

#include <set>

#include "fixture.hpp"
#include "tilesweep/sweeps/duration.hpp"
#include "tilesweep/sweeps/plan.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string head = "[[problems]]\nop = 'resize'\nmode = 'bilinear'\n";

SweepPlan plan_of(const std::string& text, Shard shard = {}) { return {parse_grid(text, "g.toml"), shard}; }

std::vector<std::string> problems_of(const std::string& text, Shard shard = {}) {
  const SweepPlan plan = plan_of(text, shard);
  std::vector<std::string> texts;
  for (ProblemCursor cursor = plan.problems(); const auto problem = cursor.next();)
    texts.push_back(problem->text());
  EXPECT_EQ(plan.problem_count(), std::ssize(texts));
  return texts;
}

std::string error_of(const std::string& text) {
  try {
    plan_of(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string list_to(int last) { return test::list_to(last) + "\n"; }

TEST(grid, lists_multiply) {
  EXPECT_THAT(problems_of(head + "c = [3, 64]\nin = '8x6'\nscale = [0.5, 2]"),
              ElementsAre(HasSubstr("c=3 in=8x6 out=4x3"), HasSubstr("c=3 in=8x6 out=16x12"),
                          HasSubstr("c=64 in=8x6 out=4x3"), HasSubstr("c=64 in=8x6 out=16x12")));
}

TEST(grid, the_operation_may_be_a_list) {
  EXPECT_THAT(
      problems_of(
          "[[problems]]\nop = ['resize', 'resize_backward']\nmode = 'nearest'\nc = 1\nin = 4\nout = 8"),
      ElementsAre(HasSubstr("resize n=1"), HasSubstr("resize_backward n=1")));
}

TEST(grid, a_fractional_scale_means_the_decimal_that_was_written) {
  EXPECT_THAT(problems_of(head + "c = 1\nin = 100\nscale = 0.29"), ElementsAre(HasSubstr("out=29x29")));
}

TEST(grid, a_problem_that_comes_twice_in_any_spelling_is_planned_once) {
  EXPECT_THAT(problems_of(head + "c = [3, 3]\nin = [8, '8X8']\nscale = [2, 2.01]\n" + head +
                          "c = 3\nin = 8\nout = [16, 9]"),
              ElementsAre(HasSubstr("out=16x16"), HasSubstr("out=9x9")));
}

TEST(grid, repeats_are_found_among_thousands_of_problems) {
  const std::string table = head + "out = 4\nin = " + list_to(50) + "c = " + list_to(40);
  EXPECT_EQ(problems_of(table + table).size(), 2000U);
}

TEST(grid, a_blueprint_in_two_tables_is_planned_once) {
  const Grid grid = parse_grid(head +
                                   "c = 1\nin = 4\nout = 8\n[[blueprints.resize]]\nrows = [1, "
                                   "2]\n[[blueprints.resize]]\nrows = [2, 3, 4]",
                               "");
  const auto rows = [&](int first, int last) {
    std::string all;
    for (const Words& words : grid.blueprint_range(*grid.problems[0].type, first, last))
      all += find_word(words, "rows")->value;
    return all;
  };
  EXPECT_EQ(rows(0, 99), "1234");
  EXPECT_EQ(rows(1, 4), "23");
}

TEST(grid, with_no_blueprints_table_has_those_of_the_operation_s_space) {
  const SweepPlan plan = plan_of(head + "c = 3\nin = 64\nout = 128");
  const Problem problem = plan.problems().next().value();
  const std::string own = operation_of(problem).space(problem, {}).back().text();
  EXPECT_TRUE(plan.has_blueprint(problem, {}, own));
  EXPECT_FALSE(plan.has_blueprint(problem, {}, own + " warp_speed=9"));
}

TEST(grid, a_file_means_the_same_however_it_was_saved) {
  const auto meaning = [](const std::string& text) { return parse_grid(text, "").canonical_text(); };
  const std::string clean = meaning(head + "c = 3\nin = 8\nscale = 2\n");
  EXPECT_EQ(meaning("\xEF\xBB\xBF# note\r\n[[Problems]]\r\nScale = 2.0\r\nOP = \"Resize\"\r\nin = \"8X8\"\r\n"
                    "mode = [\"BILINEAR\",]\r\nc = \"3\"\r\ndtype = 'F32'"),
            clean);
  EXPECT_NE(meaning(head + "c = 3\nin = 8\nscale = 3\n"), clean);
  EXPECT_NE(meaning("cache = 'Warm'\n" + head + "c = 3\nin = 8\nscale = 2\n"), clean);
}

TEST(grid, an_error_names_the_file_the_line_the_key_and_what_is_allowed) {
  const std::string valid = head + "c = 3\nin = 8\nout = 4\n";
  const std::vector<std::array<std::string, 3>> cases{
      {valid + "dtyp = 'f16'", "g.toml:7: dtyp=", "did you mean 'dtype'"},
      {valid + "dtype = [\n'f16',\n'f64']", "g.toml:9: dtype=f64", "one of f32, f16, bf16"},
      {valid + "n = 0", "g.toml:7: n=0", "from 1 to"},
      {valid + "n = 1.5", "g.toml:7: n=1.5", "an integer"},
      {valid + "n = []", "g.toml:7: n=[]", "at least one value"},
      {valid + "n = [[1, 2]]", "g.toml:7: n=", "a pair is a string"},
      {valid + "C = 4", "g.toml:", "c is given twice"},
      {valid + "scale = 2", "g.toml:1: ", "out or scale, not both"},
      {valid + "n = ", "g.toml:7: ", "parsing"},
      {valid + "cache = 'warm'", "g.toml:7: cache=", "above the first table"},
      {"cache = 'hot'\n" + valid, "g.toml:1: cache=hot", "one of cold, warm"},
      {"[[problem]]\nc = 1", "g.toml:1: problem=", "did you mean 'problems'"},
      {"", "g.toml: ", "no [[problems]]"},
      {"[[problems]]\nc = 1", "g.toml:1: op is missing", "one of resize"},
      {"[[problems]]\nop = 'resze'", "g.toml:2: ", "did you mean 'resize'"},
      {head + "in = 8\nout = 4", "g.toml:1: ", "c is missing"},
      {head + "c = 1\nin = [64, 2]\nscale = 0.25", "g.toml:1: ", "scale=0.25 is not allowed"},
      {valid + "[blueprints.resize]\nplane = 2", "g.toml:8: plane=2", "did you mean 'planes'"},
      {valid + "[blueprints.resize]\nrows = [1, 0]", "g.toml:8: rows=0", "from 1 to"},
      {valid + "[blueprints.resiz]\nrows = 1", "g.toml:7: ", "did you mean 'resize'"}};
  for (const auto& [text, place, advice] : cases) {
    EXPECT_THAT(error_of(text), AllOf(HasSubstr(place), HasSubstr(advice))) << text;
  }
}

TEST(grid, more_than_a_billion_measurements_are_refused) {
  const std::string million = head + "out = 4\nin = " + list_to(1000) + "c = " + list_to(1000);
  EXPECT_EQ(plan_of(million + "[blueprints.resize]\nrows = " + list_to(1000)).problem_count(), 1'000'000);
  EXPECT_THAT(error_of(million + "[blueprints.resize]\nrows = " + list_to(1001)),
              HasSubstr("limit is 1000000000"));

  std::string beyond_64_bits = million + "[blueprints.resize]\n";
  for (const char* key : {"planes", "rows", "cols", "channel_block"})
    beyond_64_bits += key + (" = " + list_to(8192));
  EXPECT_THAT(error_of(beyond_64_bits), HasSubstr("too large"));

  const SweepPlan own_space = plan_of(million + "n = " + list_to(900));
  EXPECT_THROW(own_space.require_within_limit(Hardware{}), InputError);
}

TEST(grid, the_nightly_grid_covers_every_operation) {
  const SweepPlan plan(read_grid("sweeps/grids/nightly.toml"), {});
  std::set<const ProblemType*> types;
  for (const Grid::Problems& table : plan.grid().problems) types.insert(table.type);
  EXPECT_EQ(types.size(), operations().size());
}

TEST(shard, shards_divide_the_problems_evenly_and_mix_the_lists) {
  const std::string text = head + "out = 4\nin = 8\nlayout = ['nchw', 'nhwc']\nc = " + list_to(51);
  const std::vector<std::string> whole = problems_of(text);
  for (const int count : {2, 7, 200}) {
    std::vector<std::string> joined;
    for (int index = 0; index < count; ++index) {
      const std::vector<std::string> part = problems_of(text, {index, count});
      EXPECT_NEAR(part.size(), 102.0 / count, 0.999);
      joined.insert(joined.end(), part.begin(), part.end());
    }
    EXPECT_THAT(joined, testing::UnorderedElementsAreArray(whole));
  }
  EXPECT_THAT(problems_of(text, {0, 2}),
              AllOf(testing::Contains(HasSubstr("nchw")), testing::Contains(HasSubstr("nhwc"))));
}

TEST(shard, counts_from_zero) {
  EXPECT_EQ(Shard::parse("0/1").count, 1);
  EXPECT_EQ(Shard::parse("3/4").index, 3);
  for (const char* bad : {"4/4", "0/0", "-1/4", "1", "1/", "a/b", "1/2/3"})
    EXPECT_THROW(Shard::parse(bad), InputError) << bad;
}

TEST(duration, needs_a_unit) {
  EXPECT_EQ(parse_duration("", "30m"), Seconds(1800));
  EXPECT_EQ(parse_duration("", "1H30m"), Seconds(5400));
  EXPECT_EQ(parse_duration("", "0.5s"), Seconds(0.5));
  for (const char* bad : {"", "30", "0s", "-1s", "m", "1h-5m", "5x", "infs", "1e9s", "400d", "00:30:00"}) {
    EXPECT_THROW(parse_duration("--budget", bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace tilesweep::sweeps
