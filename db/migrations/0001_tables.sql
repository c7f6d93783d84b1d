-- Format 1. A released migration never changes: a change of format is a new file in this folder.

-- A device model and its limits. Of an imported device only the model is known.
CREATE TABLE devices (
  id INTEGER PRIMARY KEY,
  model TEXT NOT NULL,
  architecture TEXT NOT NULL,
  platform TEXT NOT NULL,
  limits TEXT NOT NULL,  -- a JSON object
  UNIQUE (model, architecture, platform, limits)
) STRICT;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  label TEXT NOT NULL,
  device_id INTEGER NOT NULL REFERENCES devices,
  source TEXT NOT NULL,  -- 'sweep', or the format that it was imported from
  started_at TEXT NOT NULL,
  git_commit TEXT NOT NULL,
  tool_version TEXT NOT NULL,
  driver TEXT NOT NULL,
  compiler TEXT NOT NULL,
  cache TEXT NOT NULL,
  search TEXT NOT NULL,
  timing TEXT NOT NULL,
  grid_hash TEXT NOT NULL,
  shard_count INTEGER NOT NULL,
  complete INTEGER NOT NULL DEFAULT 0,  -- every shard is here and complete
  pruned INTEGER NOT NULL DEFAULT 0,
  grid TEXT NOT NULL
) STRICT;

CREATE TABLE run_kernels (
  run_id INTEGER NOT NULL REFERENCES runs,
  op TEXT NOT NULL,
  kernel_hash TEXT NOT NULL,
  PRIMARY KEY (run_id, op)
) STRICT, WITHOUT ROWID;

-- A run that was not divided has one shard.
CREATE TABLE shards (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  number INTEGER NOT NULL,
  uid TEXT NOT NULL UNIQUE,  -- the same in every database that the shard is merged into
  revision INTEGER NOT NULL DEFAULT 0,  -- grows with each write, so that merge knows the later copy
  planned_problems INTEGER NOT NULL,
  complete INTEGER NOT NULL DEFAULT 0,
  updated_at TEXT NOT NULL,
  UNIQUE (run_id, number)
) STRICT;

-- One card's share of one start or resumption of a shard.
CREATE TABLE parts (
  id INTEGER PRIMARY KEY,
  shard_id INTEGER NOT NULL REFERENCES shards,
  started_at TEXT NOT NULL,
  host TEXT NOT NULL,
  card_uuid TEXT NOT NULL,
  driver TEXT NOT NULL,
  launch_us REAL,
  read_gb_s REAL,
  write_gb_s REAL,
  arithmetic_gop_s TEXT NOT NULL,  -- JSON objects, by dtype
  matrix_gop_s TEXT NOT NULL
) STRICT;

CREATE TABLE problems (
  id INTEGER PRIMARY KEY,
  op TEXT NOT NULL,
  text TEXT NOT NULL UNIQUE,
  keys TEXT NOT NULL  -- a JSON object
) STRICT;

CREATE TABLE blueprints (
  id INTEGER PRIMARY KEY,
  op TEXT NOT NULL,
  text TEXT NOT NULL,
  keys TEXT NOT NULL,  -- a JSON object
  UNIQUE (op, text)
) STRICT;

-- The columns of each operation's typed view.
CREATE TABLE op_keys (
  id INTEGER PRIMARY KEY,
  op TEXT NOT NULL,
  side TEXT NOT NULL,  -- 'problem' or 'blueprint'
  name TEXT NOT NULL,
  is_pair INTEGER NOT NULL,
  UNIQUE (op, side, name)
) STRICT;

-- One problem in one run. Its work is kept here, because the cost model can change between releases.
CREATE TABLE trials (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  problem_id INTEGER NOT NULL REFERENCES problems,
  part_id INTEGER NOT NULL REFERENCES parts,  -- where it was finished; the floor is that part's
  dtype TEXT,
  compute_ops INTEGER,
  read_bytes INTEGER,
  written_bytes INTEGER,
  sector_bytes INTEGER,
  bound_by_matrix_rate INTEGER,
  floor_us REAL,
  finished INTEGER NOT NULL DEFAULT 0,
  -- The rest is set as the trial is finished.
  result_count INTEGER,
  winner_id INTEGER REFERENCES blueprints,
  throughput_id INTEGER REFERENCES blueprints,
  latency_id INTEGER REFERENCES blueprints,
  table_id INTEGER REFERENCES blueprints,
  UNIQUE (run_id, problem_id)
) STRICT;
CREATE INDEX trials_by_problem ON trials (problem_id);

CREATE TABLE measurements (
  trial_id INTEGER NOT NULL REFERENCES trials,
  blueprint_id INTEGER NOT NULL REFERENCES blueprints,
  part_id INTEGER NOT NULL REFERENCES parts,
  alias_of_id INTEGER REFERENCES blueprints,
  status TEXT NOT NULL,
  time_us REAL,
  noise REAL,
  finalist INTEGER NOT NULL,
  noisy INTEGER NOT NULL,
  span_bytes INTEGER,
  core_mhz INTEGER,
  memory_mhz INTEGER,
  temperature_c INTEGER,
  power_w REAL,
  throttle_reasons TEXT,
  other_processes INTEGER,
  message TEXT,
  samples TEXT,  -- a JSON array of integer nanoseconds
  PRIMARY KEY (trial_id, blueprint_id),
  CHECK ((status = 'ok') = (time_us IS NOT NULL))
) STRICT, WITHOUT ROWID;
CREATE INDEX faults ON measurements (trial_id, status) WHERE status <> 'ok' AND status <> 'refused';
