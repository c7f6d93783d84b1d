#include "db/fixture.hpp"
#include "tilesweep/db/merge.hpp"
#include "tilesweep/db/prune.hpp"

namespace tilesweep::test {
namespace {

struct Format : DatabaseTest {
  /// Every way in must refuse the file, and leave it and its folder as they were.
  void expect_refused_untouched(const std::string& reason) {
    const std::string before = read_file(file);
    EXPECT_THAT([&] { rows("SELECT 1"); }, refuses(reason));
    EXPECT_THAT([&] { sweep.record(file); }, refuses(reason));
    EXPECT_THAT([&] { db::merge(file, {"tests/db/formats/1.db"}); }, refuses(reason));
    EXPECT_THAT([&] { db::prune(file, {}); }, refuses(reason));
    EXPECT_TRUE(read_file(file) == before);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  }

  static std::vector<EmbeddedFile> migrations_and(std::initializer_list<const char*> scripts) {
    std::vector<EmbeddedFile> migrations(migration_files().begin(), migration_files().end());
    for (const char* script : scripts) migrations.push_back({"made up", script});
    return migrations;
  }
};

TEST_F(Format, a_database_of_every_released_version_is_read_written_and_merged) {
  sweep.record(file);
  const std::string tables = "SELECT name, sql FROM sqlite_schema WHERE type <> 'view' ORDER BY name";
  for (std::size_t version = 1; version <= migration_files().size(); ++version) {
    const std::string released = "tests/db/formats/" + std::to_string(version) + ".db";
    ASSERT_EQ(read_file(released).at(63), version);
    // A sweep on the CPU, and an import.
    const std::string summary = "SELECT label, complete, problems, results FROM run_summaries WHERE run <= 2";
    EXPECT_EQ(rows_of(released, summary), "released,1,2,10|cache,1,1,3");
    EXPECT_EQ(
        rows_of(released, "SELECT in_h, mode FROM resize_results WHERE is_winner AND samples ->> 0 > 0"),
        "32,nearest|32,bilinear");

    const std::string copy = folder.write("copy.db", read_file(released));
    sweep.record(copy);
    EXPECT_EQ(rows_of(copy, summary), rows_of(released, summary));
    EXPECT_EQ(rows_of(copy, tables), rows(tables)) << "a released migration must never change";
    EXPECT_EQ(db::merge(folder / "merged.db", {released}).size(), 2);
  }
}

TEST_F(Format, reading_migrates_a_copy_and_writing_migrates_the_file) {
  sweep.record(file);
  const std::string before = read_file(file);
  const auto migrations = migrations_and({"ALTER TABLE runs ADD COLUMN owner INTEGER DEFAULT 7"});
  const std::string query = "SELECT sum(owner) FROM winners JOIN runs ON id = run";
  EXPECT_EQ(db::open_to_read(file, migrations)->integer(query), 28);
  EXPECT_TRUE(read_file(file) == before);
  EXPECT_EQ(db::open_to_write(file, {}, migrations)->integer(query), 28);
  expect_refused_untouched("use a newer one");
}

TEST_F(Format, a_migration_that_fails_leaves_nothing_behind) {
  sweep.record(file);
  const std::string before = read_file(file);
  EXPECT_ANY_THROW(db::open_to_write(file, {}, migrations_and({"DELETE FROM measurements; nonsense"})));
  EXPECT_TRUE(read_file(file) == before);
}

TEST_F(Format, another_program_s_database_is_refused_untouched) {
  change(file, "PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE runs (x)");
  expect_refused_untouched("not a tilesweep database");
}

TEST_F(Format, a_file_that_is_no_database_is_refused_untouched) {
  for (const std::string& text : {std::string("x"), std::string(5000, 'x')}) {
    folder.write("results.db", text);
    expect_refused_untouched("not a tilesweep database");
  }
}

TEST_F(Format, a_truncated_database_is_bad_input) {
  sweep.record(file);
  std::filesystem::resize_file(file, 10000);
  expect_refused_untouched("malformed");
}

TEST_F(Format, reading_never_creates_a_file) {
  for (const Strings& command : {Strings{"runs"}, {"sql", "SELECT 1"}, {"prune", "--keep", "1"}}) {
    EXPECT_EQ(run(command).exit_code, 2);
  }
  EXPECT_FALSE(std::filesystem::exists(file));
}

}  // namespace
}  // namespace tilesweep::test
