// One lookup in each section of the default table, or of the header that is named.
// Usage: lookup_benchmark [BENCHMARK_OPTION...] [TABLE]
#include <benchmark/benchmark.h>

#include "tilesweep/tuner/operations.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep {
namespace {

/// Goes round all of the section's problems; where `unseen`, each with a batch that was not swept.
void look_up(benchmark::State& state, const Table& table, const TableSection* section, bool unseen) {
  const Hardware hardware{section->device, section->architecture};
  std::vector<Problem> problems;
  for (const TableEntry& entry : section->entries) {
    Words words = split_words(entry.problem);
    if (unseen) words.front().value = std::to_string(std::stoi(words.front().value) + 10);
    problems.emplace_back(find_operation(section->operation).operation.problem_type(), words);
    table.find(problems.back(), hardware);
  }
  while (state.KeepRunningBatch(std::ssize(problems))) {
    for (const Problem& problem : problems) benchmark::DoNotOptimize(table.find(problem, hardware));
  }
}

}  // namespace
}  // namespace tilesweep

int main(int argc, char** argv) {
  using namespace tilesweep;
  benchmark::Initialize(&argc, argv);
  const Table table = load_table(argc > 1 ? argv[1] : "");
  for (const TableSection& section : table.sections()) {
    for (const bool unseen : {false, true}) {
      const std::string name = section.operation + "/" + section.device + (unseen ? "/tree" : "/entry");
      benchmark::RegisterBenchmark(name.c_str(), look_up, table, &section, unseen);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
