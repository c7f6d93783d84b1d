#include <nlohmann/json.hpp>

#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

Strings documented_queries() {
  const std::string page = read_file("docs/sql-cookbook.md");
  const std::string fence = "```sql\n";
  Strings queries;
  for (std::size_t at = 0; (at = page.find(fence, at)) != page.npos;) {
    at += fence.size();
    queries.push_back(page.substr(at, page.find("```", at) - at));
  }
  return queries;
}

struct Sample : DatabaseTest {
  Sample() { folder.write("results.db", Process({"gzip", "-dc", "examples/sample.db.gz"}).wait().out); }
};

TEST_F(Sample, two_real_runs_compare_clean_and_planted_slowdowns_are_found) {
  const Finished check =
      Process({"scripts/check_compare.sh", file, "4", "5"}, {"TILESWEEP=" + tilesweep_path()}).wait();
  EXPECT_EQ(check.exit_code, 0) << check;
  EXPECT_THAT(check.out, HasSubstr("ten problems: found 10 of 10"));
}

TEST_F(Sample, every_documented_query_gives_the_same_rows_in_the_stock_shell) {
  for (const std::string& query : documented_queries()) {
    SCOPED_TRACE(query);
    const Finished ours = run({"sql", query, "--format", "json"});
    const Finished stock =
        Process({"sqlite3", "-readonly", "-init", "/dev/null", "-json", file, query}).wait();
    ASSERT_EQ(ours.exit_code, 0) << ours;
    ASSERT_NE(stock.out, "") << stock;
    const auto expected = nlohmann::json::parse(stock.out).flatten();
    const auto found = nlohmann::json::parse(ours.out).flatten();
    ASSERT_EQ(found.size(), expected.size());
    for (const auto& cell : expected.items()) {
      if (cell.value().is_number_float()) {
        EXPECT_FLOAT_EQ(found.at(cell.key()), cell.value()) << cell.key();
      } else {
        EXPECT_EQ(found.at(cell.key()), cell.value()) << cell.key();
      }
    }
  }
}

TEST_F(Sample, every_view_has_a_documented_query) {
  const db::Reader reader(file);
  db::Rows view = reader.connection().query(
      "SELECT name FROM temp.sqlite_schema WHERE name <> 'device_pairs' AND name NOT GLOB '*_results'");
  int views = 0;
  for (; view.next(); ++views) {
    EXPECT_THAT(documented_queries(),
                testing::Contains(testing::ContainsRegex("(FROM|JOIN) " + view.text(0))));
  }
  EXPECT_GE(views, 10);
}

}  // namespace
}  // namespace tilesweep::test
