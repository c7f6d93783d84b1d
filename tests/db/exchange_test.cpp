#include <nlohmann/json.hpp>

#include <algorithm>

#include "db/fixture.hpp"
#include "tilesweep/db/exchange/import.hpp"

namespace tilesweep::test {
namespace {

const std::string cache_file = "tests/db/foreign/cache.json";
const std::string t4_file = "tests/db/foreign/t4.json";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

struct Import : DatabaseTest {
  db::Imported import_text(const std::string& text) const {
    return db::import_results(file, folder.write("in.json", text));
  }
  const std::string cache = read_file(cache_file);
};

TEST_F(Import, a_cache_loads_with_its_failures_and_typed_keys) {
  db::import_results(file, cache_file);
  EXPECT_EQ(rows("SELECT tile, status, time_us, json_array_length(samples) FROM blur_results ORDER BY 1"),
            "1,ok,300,3|2,compile_error,,|4,refused,,");
  EXPECT_EQ(rows("SELECT device, problem, started_at, cache, floor_us FROM latest_winners"),
            "Old Card,blur problem_size=64x32,2022-05-06T07:00:00Z,unknown,");
  EXPECT_THAT(db::Reader(file).latest_runs(), testing::IsEmpty());
}

TEST_F(Import, a_t4_file_takes_the_names_that_it_lacks_and_says_so) {
  EXPECT_THAT(run({"import", t4_file}).err, HasSubstr("'t4' is taken from the file's name"));
  EXPECT_EQ(rows("SELECT status, time_us FROM unnamed_results ORDER BY tile"),
            "ok,150|ok,400|crashed,|wrong,");
  EXPECT_THAT(run({"import", t4_file, "--device-name", "New Card", "--kernel-name", "blur", "--problem-size",
                   "64x32"})
                  .err,
              HasSubstr("taken from --device-name"));
  db::import_results(file, cache_file);
  EXPECT_EQ(rows("SELECT device_b, speedup FROM generations WHERE device_a = 'Old Card'"), "New Card,2");
}

TEST_F(Import, importing_again_in_any_form_changes_not_a_byte) {
  db::import_results(file, cache_file);
  const std::string before = read_file(file);
  EXPECT_FALSE(import_text("\xef\xbb\xbf" + replaced(cache, "\n", "\r\n")).added);
  EXPECT_FALSE(import_text(replaced(cache, "\"tile\": 2,", "\"tile\": 2.0,")).added);
  const std::string zipped = Process({"gzip", "-c", cache_file}).wait().out;
  EXPECT_FALSE(import_text(zipped).added);
  EXPECT_THAT([&] { import_text(zipped.substr(0, zipped.size() - 20)); }, refuses("unexpected end of file"));
  EXPECT_TRUE(read_file(file) == before);
}

TEST_F(Import, a_cache_that_a_kill_cut_anywhere_gives_its_whole_entries) {
  const std::size_t second_end = cache.find("},\n\"4,") + 1;
  const std::size_t third_end = cache.rfind("}}") + 1;
  for (std::size_t length = second_end; length < third_end; length += length < second_end + 4 ? 1 : 13) {
    EXPECT_EQ(import_text(cache.substr(0, length)).results, 2) << length;
  }
  EXPECT_EQ(import_text(cache.substr(0, third_end) + ",").results, 3);
  EXPECT_EQ(rows("SELECT complete FROM runs"), "0|0");
  import_text(cache);
  EXPECT_EQ(rows("SELECT complete FROM runs"), "0|1");
}

TEST_F(Import, a_bad_file_is_named_with_its_entry_and_nothing_is_written) {
  const auto expect_refusal = [&](const std::string& text, const std::string& reason) {
    EXPECT_THAT([&] { import_text(text); }, refuses(reason));
  };
  expect_refusal("", "in.json: not valid JSON");
  expect_refusal(replaced(cache, "\"time\": 0.4", "time"), "line 9");
  expect_refusal("[1]", "neither a Kernel Tuner cache");
  expect_refusal(R"({"results": []})", "no results");
  expect_refusal(std::string(1000, '['), "nested");
  expect_refusal(replaced(cache, "0.3,", "-1,"), "cache entry \"1,row major\": a time is -1");
  expect_refusal(replaced(cache, "\"tile\": 2,", ""), "cache entry \"2,row major\": tile is missing");
  expect_refusal(replaced(read_file(t4_file), "runtime\"", "broken\""),
                 "results[2]: invalidity is \"broken\"");
  expect_refusal(replaced(read_file(t4_file), "miliseconds", "ticks"), "\"ticks\"");
  expect_refusal(read_file(t4_file).substr(0, 400), "not valid JSON");
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(Import, names_stay_text_and_never_hide_a_column) {
  import_text(
      replaced(replaced(replaced(cache, "blur", "b\\\"; --'"), "tile", "t.\\\"'"), "layout", "Status"));
  EXPECT_EQ(rows(R"(SELECT "t.""'", status, blueprint_status FROM "b""; --'_results" WHERE is_winner)"),
            "1,ok,row major");
  EXPECT_TRUE(import_text(replaced(cache, "blur", "sqlite")).added);
}

struct Export : DatabaseTest {
  Export() {
    sweep.sample_noise = 0.01;
    sweep.status = [](int problem, int blueprint) {
      return problem == 1 ? static_cast<Status>(blueprint) : Status::ok;
    };
    sweep.record(file);
  }
};

TEST_F(Export, t4_has_the_required_fields_and_comes_back_whole) {
  const std::string output = folder / "out.json";
  ASSERT_EQ(run({"export", "--format", "t4", "--output", output}).exit_code, 0);
  const auto results = nlohmann::json::parse(read_file(output)).at("results");
  for (const auto& result : results) {
    EXPECT_TRUE(result.at("configuration").is_object() && result.at("times").is_object() &&
                result.at("invalidity").is_string() && result.at("correctness").is_number());
  }
  EXPECT_NEAR(results.at(0)["measurements"][0]["value"].get<double>(), 0.010, 0.0002);
  db::import_results(file, output);
  const auto contents = [&](const std::string& run) {
    return rows(
        "SELECT device, problem, planes, rows, status, time_us, samples FROM resize_results WHERE run = " +
        run + " ORDER BY 2, 3, 4");
  };
  EXPECT_EQ(contents("2"), contents("1"));
}

TEST_F(Export, benchmark_json_has_a_repetition_for_each_sample) {
  const auto benchmarks =
      nlohmann::json::parse(run({"export", "--format", "benchmark"}).out).at("benchmarks");
  ASSERT_EQ(benchmarks.size(), 19 * 11);
  EXPECT_EQ(benchmarks[10]["name"], MadeUpSweep::problem(0).text() + "/" + MadeUpSweep::blueprint(0));
  EXPECT_EQ(benchmarks[10]["time_unit"], "us");
  EXPECT_EQ(benchmarks[10]["cpu_time"], benchmarks[10]["real_time"]);
  EXPECT_NEAR(benchmarks[10]["real_time"].get<double>(), 10, 0.5);
}

TEST_F(Export, csv_has_every_result_of_the_runs_asked_for) {
  sweep.spec.label = "=cmd()";
  sweep.record(file);
  EXPECT_EQ(std::ranges::count(run({"export", "--format", "csv"}).out, '\n'), 49);
  const std::string second = run({"export", "--format", "csv", "--run", "2"}).out;
  EXPECT_EQ(std::ranges::count(second, '\n'), 25);
  EXPECT_THAT(second, HasSubstr("\n2,'=cmd(),Model A,"));
}

TEST_F(Export, never_writes_over_the_database) {
  EXPECT_EQ(run({"export", "--format", "csv", "--output", file}).exit_code, 2);
  EXPECT_EQ(run({"report", "--output", folder / "./results.db"}).exit_code, 2);
  EXPECT_EQ(rows("SELECT count(*) FROM results"), "24");
}

}  // namespace
}  // namespace tilesweep::test
