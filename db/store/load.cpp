#include "tilesweep/db/store/load.hpp"

#include <algorithm>

#include "tilesweep/db/store/encoding.hpp"

namespace tilesweep::db {

std::vector<Run> load_runs(Connection& connection) {
  std::vector<Run> runs;
  Rows row = connection.query(
      "SELECT r.id, label, git_commit, tool_version, driver, grid, grid_hash, model, architecture, platform, "
      "limits, compiler, cache, search, timing, shard_count, started_at, complete, source <> 'sweep' "
      "FROM runs r JOIN devices d ON d.id = device_id ORDER BY started_at, r.id");
  while (row.next()) {
    Run run{.id = row.integer(0),
            .spec = {.label = row.text(1),
                     .git_commit = row.text(2),
                     .tool_version = row.text(3),
                     .driver = row.text(4),
                     .grid = row.text(5),
                     .grid_hash = row.text(6),
                     .hardware = read_hardware(row.text(7), row.text(8), row.text(9), row.text(10)),
                     .compiler = row.text(11),
                     .cache = row.text(12) == "warm" ? CacheMode::warm : CacheMode::cold,
                     .search = row.text(13),
                     .timing = row.text(14),
                     .shard_count = row.integer(15)},
            .started_at = row.text(16),
            .complete = row.integer(17) != 0,
            .imported = row.integer(18) != 0};
    Rows kernel = connection.query("SELECT op, kernel_hash FROM run_kernels WHERE run_id = ?", {run.id});
    while (kernel.next()) run.spec.kernel_hashes[kernel.text(0)] = kernel.text(1);
    runs.push_back(std::move(run));
  }
  return runs;
}

std::map<PartId, Ceilings> load_ceilings(Connection& connection, RunId run) {
  std::map<PartId, Ceilings> ceilings;
  Rows row = connection.query(
      "SELECT p.id, launch_us, read_gb_s, write_gb_s, arithmetic_gop_s, matrix_gop_s FROM parts p "
      "JOIN shards s ON s.id = shard_id WHERE run_id = ? AND read_gb_s > 0 AND write_gb_s > 0",
      {run});
  while (row.next()) {
    ceilings[row.integer(0)] = {row.real(1), row.real(2), row.real(3), read_rates(row.text(4)),
                                read_rates(row.text(5))};
  }
  return ceilings;
}

Work read_work(const Rows& row, int first_column) {
  const int dtype = first_column + 4;
  return {.compute_ops = row.integer(first_column),
          .read_bytes = row.integer(first_column + 1),
          .written_bytes = row.integer(first_column + 2),
          .sector_bytes = row.integer(first_column + 3),
          .dtype = row.is_null(dtype) ? Dtype{} : read_dtype(row.text(dtype)),
          .bound_by_matrix_rate = row.integer(first_column + 5) != 0};
}

std::vector<Result> load_results(Connection& connection, std::int64_t trial, Detail detail) {
  std::vector<Result> results;
  Rows row = connection.query(
      "SELECT b.text, a.text, status, message, time_us, noise, span_bytes, finalist, noisy, samples, "
      "core_mhz, memory_mhz, temperature_c, power_w, throttle_reasons, other_processes FROM measurements "
      "JOIN blueprints b ON b.id = blueprint_id LEFT JOIN blueprints a ON a.id = alias_of_id "
      "WHERE trial_id = ?",
      {trial});
  const auto reading = [&](int column) {
    return row.is_null(column) ? std::nullopt : std::optional<int>(row.integer(column));
  };
  while (row.next()) {
    Result result{.blueprint = row.text(0),
                  .measurement = {.status = read_status(row.text(2)),
                                  .message = row.text(3),
                                  .time_us = row.real(4),
                                  .noise = row.real(5),
                                  .span_bytes = row.integer(6),
                                  .finalist = row.integer(7) != 0,
                                  .noisy = row.integer(8) != 0},
                  .alias_of = row.text(1)};
    if (detail == Detail::everything) {
      result.measurement.samples_ns = read_samples(row.text(9));
      result.sensors = {.core_mhz = reading(10),
                        .memory_mhz = reading(11),
                        .temperature_c = reading(12),
                        .power_w = row.real_or_null(13),
                        .throttle_reasons = row.is_null(14) ? std::nullopt : std::optional(row.text(14)),
                        .other_processes = reading(15)};
    }
    results.push_back(std::move(result));
  }
  std::sort(results.begin(), results.end(),
            [](const Result& left, const Result& right) { return left.blueprint < right.blueprint; });
  return results;
}

}  // namespace tilesweep::db
