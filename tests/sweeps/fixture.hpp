#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <sstream>
#include <thread>

#include "cli_support/run_command.hpp"

namespace tilesweep::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

MATCHER_P(Exits, code, "") { return arg.exit_code == code; }

inline std::string list_to(int last) {
  std::string list = "[1";
  for (int value = 2; value <= last; ++value) list += "," + std::to_string(value);
  return list + "]";
}

inline bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(20ms);
  }
  return false;
}

/// Runs real sweeps with the binary of faulty/, on devices that it makes of the CPU.
class SweepTest : public testing::Test {
 protected:
  static std::string binary() {
    return std::filesystem::path(tilesweep_path()).parent_path() / "tests/tilesweep_faulty";
  }

  /// Tiny problems, one for each channel count up to `problems`. No `rows` may be a pick's, which is 1.
  void write_grid(int problems, const std::string& rows, const std::string& problem_keys = "") {
    folder.write("grid.toml", "[[problems]]\nop = 'resize'\nmode = 'bilinear'\nin = 16\nout = 12\nc = " +
                                  list_to(problems) + "\n" + problem_keys +
                                  "\n[[blueprints.resize]]\nplanes = 1\nrows = " + rows);
  }

  Strings command(const Strings& options = {}) const {
    Strings words{binary(), "sweep", grid, "--db", database};
    words.insert(words.end(), options.begin(), options.end());
    if (std::ranges::count(options, "--device") == 0) words.insert(words.end(), {"--device", "alpha/0"});
    return words;
  }

  Finished sweep(const Strings& options = {}, const Strings& environment = {}) const {
    return Process(command(options), environment).wait();
  }

  /// Each row's cells, joined by commas.
  Strings rows(const std::string& query) const {
    const Finished finished = run_tilesweep({"sql", query, "--db", database, "--format", "csv"});
    if (finished.exit_code != 0) return {finished.err};
    Strings lines;
    std::istringstream text(finished.out);
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return {lines.begin() + 1, lines.end()};
  }

  /// -1 where the query fails, as it does before the database exists.
  int count(const std::string& from) const {
    const std::string first = rows("SELECT count(*) FROM " + from).at(0);
    return std::isdigit(first.at(0)) != 0 ? std::stoi(first) : -1;
  }

  void expect_one_whole_run(int problems, int blueprints) const {
    EXPECT_THAT(rows("SELECT count(*), min(complete) FROM runs"), ElementsAre("1,1"));
    EXPECT_EQ(count("winners"), problems);
    EXPECT_EQ(count("resize_results WHERE rows > 1"), problems * blueprints);
    EXPECT_EQ(count("(SELECT DISTINCT problem, blueprint FROM results)"),
              count("results WHERE status = 'ok'"));
  }

  TempFolder folder;
  std::string grid = folder / "grid.toml";
  std::string database = folder / "results.db";
  /// Makes a problem last about a tenth of a second.
  const Strings slowly{"FAULTY_DELAY_US=1000"};
};

}  // namespace tilesweep::test
