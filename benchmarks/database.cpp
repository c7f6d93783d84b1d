// The database at 10 million measurements: two runs of 50,000 problems with 100 blueprints each, in which
// every 100th problem has become 5% slower. It needs 1.5 GB in the temporary folder.

#include <benchmark/benchmark.h>

#include "../tests/cli_support/temp_folder.hpp"
#include "../tests/db/made_up_sweep.hpp"
#include "tilesweep/db/compare/compare.hpp"
#include "tilesweep/db/report/report.hpp"

namespace tilesweep {
namespace {

constexpr int problems = 50000;
constexpr int blueprints = 100;
constexpr double measurements = 2.0 * problems * blueprints;

/// Written on first use.
std::string database() {
  static const test::TempFolder folder;
  std::string file = folder / "results.db";
  if (std::filesystem::exists(file)) return file;
  test::MadeUpSweep sweep{.problems = problems, .blueprints = blueprints, .sample_noise = 0.005};
  sweep.record(file);
  sweep.slowdown = [](int problem, int) { return problem % 100 == 0 ? 1.05 : 1; };
  sweep.record(file);
  return file;
}

void insert(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) database();
  state.counters["inserts"] = {measurements, benchmark::Counter::kIsRate};
  state.counters["bytes_each"] = static_cast<double>(std::filesystem::file_size(database())) / measurements;
}

/// Each iteration opens the file, as a command does. `work` returns the size of its answer.
void answer(benchmark::State& state, const char* counter, std::size_t (*work)(const db::Reader&)) {
  const std::string file = database();
  for ([[maybe_unused]] auto _ : state) state.counters[counter] = static_cast<double>(work(db::Reader(file)));
}

std::size_t winners(const db::Reader& reader) { return reader.winners(2).size(); }
std::size_t compare(const db::Reader& reader) { return db::compare(reader, "1", "2").at(0).findings.size(); }
std::size_t report(const db::Reader& reader) { return db::report_html(reader).size(); }

BENCHMARK(insert)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(answer, winners, "rows", winners)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(answer, compare, "findings", compare)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(answer, report, "bytes", report)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tilesweep
