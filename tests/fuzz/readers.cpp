#include "fuzz/readers.hpp"

#include <map>

#include "../../cli/npy/array.hpp"
#include "cli_support/temp_folder.hpp"
#include "tilesweep/db/exchange/foreign.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"
#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tilesweep.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep::test {
namespace {

std::string as_file(std::string_view bytes) {
  static const TempFolder folder;
  return folder.write("input", bytes);
}

void select_on_gpus(const Problem& problem, const Strategy& strategy, const Table& table = {}) {
  for (const char* architecture : {"sm_90", "gfx942"}) {
    select(problem, strategy, typical_hardware(architecture), table);
  }
}

const std::vector<Problem>& problems() {
  static const std::vector<Problem> all{
      parse_problem("resize c=3 in=64x48 scale=2 mode=bicubic layout=nhwc"),
      parse_problem("resize_backward c=8 in=500 out=33 mode=lanczos3 dtype=f16"),
      parse_problem("conv_transpose2d c=32 out_c=16 in=9 kernel=3 stride=2 dtype=f16 layout=nhwc")};
  return all;
}

void problem(std::string_view bytes) {
  const Problem read = parse_problem(bytes);
  if (parse_problem(read.text()) != read) throw std::logic_error("its text is another problem");
  read.work();
  select_on_gpus(read, Strategy::throughput);
  select_on_gpus(read, Strategy::latency);
}

void strategy(std::string_view bytes) {
  const Strategy read = Strategy::parse(bytes);
  std::size_t refusals = 0;
  for (const Problem& problem : problems()) {
    try {
      select_on_gpus(problem, read);
    } catch (const InputError&) {
      if (++refusals == problems().size()) throw;
    }
  }
}

void grid(std::string_view bytes) {
  const sweeps::Grid read = sweeps::parse_grid(std::string(bytes), "grid.toml");
  read.canonical_text();
  for (const auto& table : read.problems) {
    read.problem(table, 0);
    read.problem(table, table.product.size() - 1);
    const std::int64_t count = read.blueprint_count(*table.type);
    if (count > 0) read.blueprint_range(*table.type, 0, std::min<std::int64_t>(count, 8));
  }
}

void npy(std::string_view bytes) {
  const cli::NpyArray read(as_file(bytes));
  std::string scratch;
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) read.elements_as(dtype, scratch);
}

void table(std::string_view bytes) {
  const std::vector<TableSection> read = read_header(bytes, "table.hpp");
  const Table loaded(read);
  for (const Problem& problem : problems()) select_on_gpus(problem, Strategy::table, loaded);
  const std::string copy = write_header(read);
  if (write_header(read_header(copy, "copy.hpp")) != copy)
    throw std::logic_error("its copy is another table");
}

void foreign(std::string_view bytes) { db::read_foreign_run(as_file(bytes), {"card", "kernel", "8x8", ""}); }

}  // namespace

bool accepts(std::string_view reader, std::string_view bytes) {
  static const std::map<std::string_view, void (*)(std::string_view)> readers{
      {"problem", problem}, {"strategy", strategy}, {"grid", grid},
      {"npy", npy},         {"table", table},       {"import", foreign}};
  try {
    readers.at(reader)(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace tilesweep::test

/// For scripts/fuzz.sh.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const reader = std::getenv("TILESWEEP_FUZZ_READER");
  tilesweep::test::accepts(reader != nullptr ? reader : "", {data, size});
  return 0;
}
