#include <nlohmann/json.hpp>

#include "db/fixture.hpp"

namespace tilesweep::test {
namespace {

std::string printed(db::Format format, const std::vector<std::vector<db::Cell>>& rows) {
  std::ostringstream out;
  db::Printer printer(out, format, {"a", "a"});
  for (const auto& row : rows) printer.row(row);
  printer.finish();
  return out.str();
}

TEST(Printer, a_table_aligns_numbers_right_and_spells_out_control_characters) {
  EXPECT_EQ(printed(db::Format::table, {{"µs", 1.5}, {"\x1b[m\n", 120}, {"none", {}}}),
            "a             a\n"
            "µs        1.500\n"
            "\\x1b[m\\n    120\n"
            "none\n");
}

TEST(Printer, csv_runs_no_formula_and_leaves_numbers_alone) {
  EXPECT_EQ(printed(db::Format::csv, {{"=1+1", -2}, {"\t@x", -0.25}, {"a,\"b\"", "-c"}, {"x;=1", "+1"}}),
            "a,a\n'=1+1,-2\n\"'\t@x\",-0.25\n\"a,\"\"b\"\"\",'-c\n\"x;=1\",'+1\n");
}

TEST(Printer, json_is_an_array_of_objects_that_loses_no_column) {
  EXPECT_EQ(printed(db::Format::json, {}), "[]\n");
  EXPECT_EQ(nlohmann::json::parse(printed(db::Format::json, {{"\"\xff", 0.1}, {{}, INFINITY}})),
            nlohmann::json::parse(R"([{"a": "\"\ufffd", "a:1": 0.1}, {"a": null, "a:1": null}])"));
}

using Sql = DatabaseTest;

TEST_F(Sql, cannot_change_or_create_a_file) {
  sweep.record(file);
  const std::string before = read_file(file);
  const std::string other = folder / "other.db";
  for (const std::string& statement : Strings{
           "DELETE FROM runs", "DELETE FROM runs RETURNING id", "PRAGMA journal_mode = WAL",
           "SELECT 1; DROP TABLE runs", "VACUUM INTO '" + other + "'", "ATTACH '" + other + "' AS other"}) {
    const Finished finished = run({"sql", statement});
    EXPECT_EQ(finished.exit_code, 2) << statement;
    EXPECT_EQ(finished.out, "");
  }
  EXPECT_TRUE(read_file(file) == before);
  EXPECT_FALSE(std::filesystem::exists(other));
}

TEST_F(Sql, takes_a_statement_as_people_write_it_and_names_a_mistake) {
  sweep.record(file);
  EXPECT_EQ(rows("\n-- how many\nSELECT count(*) FROM winners; -- four\n"), "4");
  EXPECT_THAT([&] { rows("SELECT tme_us FROM winners"); }, refuses("no such column: tme_us"));
  EXPECT_THAT([&] { rows(" ;"); }, refuses("empty"));
}

TEST_F(Sql, a_label_stays_text) {
  sweep.spec.label = "x'); DROP TABLE runs; --";
  sweep.record(file);
  EXPECT_EQ(nlohmann::json::parse(run({"runs", "--format", "JSON"}).out).at(0)["label"], sweep.spec.label);
  EXPECT_EQ(run({"compare", sweep.spec.label, "1"}).exit_code, 0);
}

}  // namespace
}  // namespace tilesweep::test
