#include "tilesweep/db/store/store.hpp"

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/db/store/encoding.hpp"

namespace tilesweep::db {
namespace {

/// A compiler can print megabytes, for each of many blueprints.
constexpr std::size_t max_message_bytes = 4000;

template <class T>
Cell only_if(bool known, const T& value) {
  if (!known) return {};
  return value;
}

std::string shortened(const std::string& message) {
  if (message.size() <= max_message_bytes) return message;
  std::size_t end = max_message_bytes;
  while (end > 0 && (message[end] & 0xc0) == 0x80) --end;
  return message.substr(0, end) + "...";
}

}  // namespace

RunId Store::add_run(const Run& run) {
  const RunSpec& spec = run.spec;
  const Hardware& hardware = spec.hardware;
  const std::int64_t device = connection_.integer(
      "INSERT INTO devices (model, architecture, platform, limits) VALUES (?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET model = model RETURNING id",
      {hardware.model, hardware.architecture, run.imported ? "" : platform_name(hardware.platform),
       run.imported ? "{}" : limits_json(hardware)});
  const RunId id = connection_.integer(
      "INSERT INTO runs (label, device_id, source, started_at, git_commit, tool_version, driver, compiler, "
      "cache, search, timing, grid_hash, shard_count, grid) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      {spec.label, device, run.imported ? "import" : "sweep", run.started_at, spec.git_commit,
       spec.tool_version, spec.driver, spec.compiler, cache_name(run), spec.search, spec.timing,
       spec.grid_hash, spec.shard_count, spec.grid});
  for (const auto& [op, hash] : spec.kernel_hashes) {
    connection_.execute("INSERT INTO run_kernels VALUES (?, ?, ?)", {id, op, hash});
  }
  return id;
}

std::int64_t Store::add_shard(RunId run, std::int64_t number, const std::string& uid,
                              std::int64_t planned_problems) {
  return connection_.integer(
      "INSERT INTO shards (run_id, number, uid, planned_problems, updated_at) VALUES (?, ?, ?, ?, ?) "
      "RETURNING id",
      {run, number, uid, planned_problems, utc_now()});
}

PartId Store::add_part(std::int64_t shard, const Part& part, const std::string& started_at) {
  const Ceilings& ceilings = part.ceilings;
  const auto measured = [](double value) { return only_if(value > 0, value); };
  return connection_.integer(
      "INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      {shard, started_at, part.host, part.card_uuid, part.driver, measured(ceilings.launch_us),
       measured(ceilings.read_gb_s), measured(ceilings.write_gb_s), rates_json(ceilings.arithmetic_gop_s),
       rates_json(ceilings.matrix_gop_s)});
}

void Store::add_key(const std::string& op, const std::string& side, const std::string& name, bool is_pair) {
  connection_.execute("INSERT OR IGNORE INTO op_keys VALUES (NULL, ?, ?, ?, ?)", {op, side, name, is_pair});
}

std::int64_t Store::problem_id(const std::string& op, const std::string& text, const std::string& keys) {
  if (const std::int64_t id = connection_.integer("SELECT id FROM problems WHERE text = ?", {text}))
    return id;
  return connection_.integer("INSERT INTO problems VALUES (NULL, ?, ?, ?) RETURNING id",
                             {op, text, keys.empty() ? keys_json(text.substr(op.size())) : keys});
}

std::int64_t Store::blueprint_id(const std::string& op, const std::string& text, const std::string& keys) {
  std::int64_t& id = blueprint_ids_[op][text];
  if (id == 0) id = connection_.integer("SELECT id FROM blueprints WHERE op = ? AND text = ?", {op, text});
  if (id == 0) {
    id = connection_.integer("INSERT INTO blueprints VALUES (NULL, ?, ?, ?) RETURNING id",
                             {op, text, keys.empty() ? keys_json(text) : keys});
  }
  return id;
}

Cell Store::blueprint_or_null(const std::string& op, const std::string& text) {
  return text.empty() ? Cell() : blueprint_id(op, text);
}

void Store::write(RunId run, const Batch& batch) {
  const Work work = batch.work.value_or(Work{});
  const auto costed = [&](const auto& value) { return only_if(batch.work.has_value(), value); };
  const std::int64_t trial = connection_.integer(
      "INSERT INTO trials (run_id, problem_id, part_id, dtype, compute_ops, read_bytes, written_bytes, "
      "sector_bytes, bound_by_matrix_rate, floor_us) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET part_id = excluded.part_id, floor_us = excluded.floor_us RETURNING id",
      {run, problem_id(batch.op, batch.problem), batch.part, costed(choice_name(work.dtype)),
       costed(work.compute_ops), costed(work.read_bytes), costed(work.written_bytes),
       costed(work.sector_bytes), costed(work.bound_by_matrix_rate),
       only_if(batch.floor_us > 0, batch.floor_us)});

  static const std::string insert =
      "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
  for (const auto& [blueprint, measured, sensors, alias_of] : batch.results) {
    const bool ok = measured.status == Status::ok;
    const bool sampled = ok && !measured.samples_ns.empty();
    connection_.execute(
        insert,
        {trial, blueprint_id(batch.op, blueprint), batch.part, blueprint_or_null(batch.op, alias_of),
         choice_name(measured.status), only_if(ok, measured.time_us), only_if(sampled, measured.noise),
         measured.finalist, measured.noisy, only_if(measured.span_bytes > 0, measured.span_bytes),
         cell_or_null(sensors.core_mhz), cell_or_null(sensors.memory_mhz),
         cell_or_null(sensors.temperature_c), cell_or_null(sensors.power_w),
         cell_or_null(sensors.throttle_reasons), cell_or_null(sensors.other_processes),
         only_if(!measured.message.empty(), shortened(measured.message)),
         only_if(sampled, samples_json(measured.samples_ns))});
  }
  if (batch.finish) finish(trial, batch.op, *batch.finish);
}

void Store::finish(std::int64_t trial, const std::string& op, const Picks& picks) {
  connection_.execute(
      "UPDATE measurements AS alias SET (part_id, status, time_us, noise, finalist, noisy, span_bytes, "
      "core_mhz, memory_mhz, temperature_c, power_w, throttle_reasons, other_processes, message, samples) = "
      "(o.part_id, o.status, o.time_us, o.noise, o.finalist, o.noisy, o.span_bytes, o.core_mhz, "
      "o.memory_mhz, o.temperature_c, o.power_w, o.throttle_reasons, o.other_processes, o.message, "
      "o.samples) FROM measurements o "
      "WHERE alias.trial_id = ?1 AND o.trial_id = ?1 AND o.blueprint_id = alias.alias_of_id",
      {trial});
  connection_.execute(
      "UPDATE trials SET finished = 1, throughput_id = ?2, latency_id = ?3, table_id = ?4, "
      "result_count = (SELECT count(*) FROM measurements WHERE trial_id = ?1), "
      "winner_id = (SELECT blueprint_id FROM measurements WHERE trial_id = ?1 AND status = 'ok' "
      "             ORDER BY finalist DESC, time_us, alias_of_id IS NOT NULL, blueprint_id LIMIT 1) "
      "WHERE id = ?1",
      {trial, blueprint_or_null(op, picks.throughput), blueprint_or_null(op, picks.latency),
       blueprint_or_null(op, picks.table)});
}

void Store::advance(std::int64_t shard, bool complete) {
  update_completeness(connection_.integer(
      "UPDATE shards SET revision = revision + 1, complete = complete OR ?, updated_at = ? WHERE id = ? "
      "RETURNING run_id",
      {complete, utc_now(), shard}));
}

void Store::update_completeness(RunId run) {
  connection_.execute(
      "UPDATE runs SET complete = "
      "shard_count = (SELECT count(*) FROM shards s WHERE run_id = ?1 AND s.complete) WHERE id = ?1",
      {run});
}

}  // namespace tilesweep::db
