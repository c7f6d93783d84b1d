-- Views hold no data, so they are no part of the format: each write replaces them with these.

CREATE VIEW results AS
SELECT r.id AS run, r.label, d.model AS device, p.op, p.text AS problem, b.text AS blueprint,
       m.status, m.message, m.time_us, m.noise, m.samples,
       t.read_bytes + t.written_bytes AS bytes, t.compute_ops, t.floor_us,
       t.floor_us / m.time_us AS efficiency,
       r.started_at, r.git_commit, k.kernel_hash, r.cache, r.search, r.complete, r.driver, r.source,
       m.blueprint_id IS t.winner_id AS is_winner,
       m.blueprint_id IS t.throughput_id AS is_throughput,
       m.blueprint_id IS t.latency_id AS is_latency,
       m.blueprint_id IS t.table_id AS is_table,
       m.finalist, m.noisy, (SELECT text FROM blueprints WHERE id = m.alias_of_id) AS alias_of,
       m.span_bytes, m.core_mhz, m.memory_mhz, m.temperature_c, m.power_w, m.throttle_reasons,
       m.other_processes, m.part_id AS part, t.id AS trial,
       p.keys AS problem_keys, b.keys AS blueprint_keys
FROM runs r
JOIN devices d ON d.id = r.device_id
JOIN trials t ON t.run_id = r.id
JOIN problems p ON p.id = t.problem_id
CROSS JOIN measurements m ON m.trial_id = t.id
CROSS JOIN blueprints b ON b.id = m.blueprint_id
LEFT JOIN run_kernels k ON k.run_id = r.id AND k.op = p.op;

CREATE VIEW winners AS
SELECT w.*,
       (SELECT time_us FROM measurements WHERE trial_id = t.id AND blueprint_id = t.throughput_id)
         AS throughput_us,
       (SELECT time_us FROM measurements WHERE trial_id = t.id AND blueprint_id = t.latency_id) AS latency_us,
       (SELECT time_us FROM measurements WHERE trial_id = t.id AND blueprint_id = t.table_id) AS table_us
FROM results w
CROSS JOIN trials t ON t.id = w.trial
WHERE w.is_winner;

-- An import holds one problem, so it gives way only to a later import of that problem.
CREATE VIEW latest_runs AS
SELECT run, device, cache, source
FROM (SELECT r.id AS run, d.model AS device, r.cache, r.source,
             row_number() OVER (PARTITION BY d.model, r.cache, iif(r.source = 'sweep', '', r.grid_hash)
                                ORDER BY r.started_at DESC, r.id DESC) AS age
      FROM runs r
      JOIN devices d ON d.id = r.device_id
      WHERE r.complete)
WHERE age = 1;

CREATE VIEW latest_winners AS
SELECT * FROM winners WHERE run IN (SELECT run FROM latest_runs);

CREATE VIEW run_summaries AS
SELECT r.id AS run, r.label, d.model AS device, r.started_at, r.cache, r.search, r.complete,
       (SELECT count(*) FROM shards WHERE run_id = r.id AND complete) || '/' || r.shard_count AS shards,
       (SELECT count(*) FROM trials WHERE run_id = r.id AND finished) AS problems,
       (SELECT coalesce(sum(coalesce(result_count, (SELECT count(*) FROM measurements WHERE trial_id = t.id))), 0)
        FROM trials t WHERE run_id = r.id) AS results,
       (SELECT count(*) FROM trials t CROSS JOIN measurements INDEXED BY faults ON trial_id = t.id
        WHERE run_id = r.id AND status <> 'ok' AND status <> 'refused') AS failures,
       r.git_commit, r.source, r.pruned
FROM runs r
JOIN devices d ON d.id = r.device_id;

-- For each problem, cache mode and ordered pair of device models: their latest complete runs of it, on the
-- newest kernel source that both have run.
CREATE VIEW device_pairs AS
WITH dated AS (
  SELECT t.id AS trial, t.problem_id, r.id AS run, d.model AS device, r.cache, k.kernel_hash, r.started_at,
         row_number() OVER (PARTITION BY t.problem_id, d.model, r.cache, k.kernel_hash
                            ORDER BY r.started_at DESC, r.id DESC) AS age
  FROM runs r
  JOIN devices d ON d.id = r.device_id
  JOIN trials t ON t.run_id = r.id
  JOIN problems p ON p.id = t.problem_id
  JOIN run_kernels k ON k.run_id = r.id AND k.op = p.op
  WHERE r.complete AND t.winner_id IS NOT NULL
), latest AS MATERIALIZED (
  SELECT * FROM dated WHERE age = 1
)
SELECT trial_a, trial_b
FROM (SELECT a.trial AS trial_a, b.trial AS trial_b,
             row_number() OVER (PARTITION BY a.problem_id, a.cache, a.device, b.device
                                ORDER BY min(a.started_at, b.started_at) DESC, min(a.run, b.run) DESC) AS age
      FROM latest a
      JOIN latest b USING (problem_id, cache, kernel_hash)
      WHERE a.device <> b.device)
WHERE age = 1;

CREATE VIEW generations AS
SELECT a.op, a.problem, a.kernel_hash, a.cache, a.device AS device_a, b.device AS device_b,
       a.time_us AS time_a_us, b.time_us AS time_b_us, a.time_us / b.time_us AS speedup,
       a.efficiency AS efficiency_a, b.efficiency AS efficiency_b,
       a.blueprint AS blueprint_a, b.blueprint AS blueprint_b, a.run AS run_a, b.run AS run_b
FROM device_pairs
CROSS JOIN winners a ON a.trial = trial_a
CROSS JOIN winners b ON b.trial = trial_b;

CREATE VIEW portability AS
SELECT a.op, a.problem, a.kernel_hash, a.cache, a.device AS tuned_on, b.device AS run_on, a.blueprint,
       m.status, m.time_us, b.time_us AS best_us, m.time_us / b.time_us AS slowdown,
       a.run AS tuned_in_run, b.run
FROM device_pairs
CROSS JOIN winners a ON a.trial = trial_a
CROSS JOIN winners b ON b.trial = trial_b
LEFT JOIN measurements m
  ON m.trial_id = trial_b AND m.blueprint_id = (SELECT winner_id FROM trials WHERE id = trial_a);

CREATE VIEW floor_distance AS
SELECT *, time_us / model_us - 1 AS model_error
FROM (SELECT w.run, w.label, w.device, w.cache, w.op, w.problem, w.blueprint, w.time_us, w.floor_us,
             w.efficiency, w.time_us - w.floor_us AS gap_us,
             w.bytes / w.time_us / 1e3 AS gb_s, w.compute_ops / w.time_us / 1e3 AS gop_s,
             1.0 * w.compute_ops / w.bytes AS ops_per_byte,
             max(w.floor_us, c.launch_us + t.written_bytes / c.write_gb_s / 1e3
                             + (t.sector_bytes - t.written_bytes) / c.read_gb_s / 1e3) AS model_us
      FROM winners w
      CROSS JOIN trials t ON t.id = w.trial
      CROSS JOIN parts c ON c.id = t.part_id
      WHERE w.floor_us IS NOT NULL);

CREATE VIEW key_effects AS
SELECT w.run, w.label, w.device, w.cache, w.op, w.problem, k.key, k.value, count(*) AS blueprints,
       min(m.time_us) AS best_us, min(m.time_us) / w.time_us AS slowdown
FROM winners w
CROSS JOIN measurements m ON m.trial_id = w.trial
CROSS JOIN blueprints b ON b.id = m.blueprint_id
CROSS JOIN json_each(b.keys) k
WHERE m.status = 'ok'
GROUP BY w.run, w.label, w.device, w.cache, w.op, w.problem, k.key, k.value;

CREATE VIEW history AS
SELECT device, cache, op, problem, run, label, started_at, git_commit, kernel_hash, driver, complete,
       blueprint, time_us, table_us, efficiency,
       time_us / lag(time_us) OVER nights - 1 AS change,
       time_us / first_value(time_us) OVER nights - 1 AS change_since_first
FROM winners
WINDOW nights AS (PARTITION BY device, cache, op, problem ORDER BY started_at, run);
