// An application with a table of its own. `tilesweep emit --output table.hpp` makes one from a sweep.
#include <cstdio>
#include <tilesweep/tilesweep.hpp>
#include <vector>

#include "table.hpp"

int main() try {
  const tilesweep::ResizeProblem problem{
      .c = 3, .in = {64, 64}, .out = {128, 128}, .mode = tilesweep::ResizeMode::bilinear};
  const tilesweep::Table table = tilesweep::Table::from(tilesweep_table::table);
  const tilesweep::Plan plan(problem, {.device = "cpu", .table = table});
  std::printf("%s\n", plan.selection().describe().c_str());

  const std::vector<float> input(std::size_t{3} * 64 * 64, 0.5F);
  std::vector<float> output(std::size_t{3} * 128 * 128);
  plan.launch({input.data()}, output.data());
  std::printf("the last output is %g\n", output.back());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
