// What a sweep does before its first measurement, for grids of 90 to 10 million problems.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <numeric>

#include "tilesweep/sweeps/plan.hpp"

namespace {

std::string list_to(std::int64_t last) {
  std::vector<std::int64_t> values(last);
  std::iota(values.begin(), values.end(), 1);
  return fmt::format("[{}]", fmt::join(values, ","));
}

void read_check_and_count(benchmark::State& state) {
  const std::string list = list_to(state.range(0));
  const std::string text =
      fmt::format("[[problems]]\nop = 'resize'\nmode = 'bilinear'\nscale = 2\nn = {}\nc = {}\nin = {}",
                  list_to(10), list, list);
  for ([[maybe_unused]] auto _ : state) {
    const tilesweep::sweeps::SweepPlan plan(tilesweep::sweeps::parse_grid(text, "grid.toml"), {});
    state.counters["problems"] = static_cast<double>(plan.problem_count());
  }
}
BENCHMARK(read_check_and_count)->Arg(3)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);

}  // namespace
