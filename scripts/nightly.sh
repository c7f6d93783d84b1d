#!/usr/bin/env bash
# Usage: scripts/nightly.sh run FOLDER GRID [SWEEP_OPTION...]
#        scripts/nightly.sh check FOLDER RUN...
#        scripts/nightly.sh accept FOLDER RUN...
# `run` sweeps into FOLDER/results.db, and checks its runs. `check` compares each run with the pinned baseline
# of its device model, writes report.html, and emits table.hpp if all passed; else it exits with 1. `accept`
# makes a run its model's baseline. $TILESWEEP names the binary. docs/cluster.md has more.
set -euo pipefail
tilesweep=${TILESWEEP:-$(dirname "$0")/../build/tilesweep}

refuse() {
  echo "$0: $1" >&2
  exit "${2:-2}"
}

if (($# < 3)) || ! [[ $1 =~ ^(run|check|accept)$ ]]; then
  refuse "expected 'run FOLDER GRID [SWEEP_OPTION...]', 'check FOLDER RUN...' or 'accept FOLDER RUN...'"
fi
action=$1 folder=$2
shift 2
database=$folder/results.db
baselines=$folder/baselines.txt

# Prints a query's rows, without the header. Only numbers and the script's own label go into queries.
rows() { "$tilesweep" sql --db "$database" --format csv "$1" | tail -n +2; }

# An SQL condition on run_summaries: whether the row is pinned.
is_pinned() { echo "run IN ($(awk '$1 ~ /^[0-9]+$/ { printf "%s%s", comma, $1; comma = "," }' "$baselines"))"; }
# Another: whether the row has the device model and cache mode of run $1.
is_like() { echo "(device, cache) = (SELECT device, cache FROM run_summaries WHERE run = $1)"; }

pin() {
  rows "SELECT run || ' ' || device || ' ' || cache || ' ' || started_at FROM run_summaries
        WHERE run = $1 OR ($(is_pinned) AND NOT $(is_like "$1")) ORDER BY run" | tr -d '"' >"$baselines.new"
  sync "$baselines.new"
  mv "$baselines.new" "$baselines"
  echo "run $1 is now its device model's baseline"
}

require_complete() {
  local run complete
  for run; do
    [[ $run =~ ^[0-9]+$ ]] || refuse "RUN must be a run's number, not '$run'"
    complete=$(rows "SELECT complete FROM runs WHERE id = $run")
    [[ $complete == 1 ]] || refuse "$database has no complete run $run"
  done
}

accept() {
  require_complete "$@"
  for run; do pin "$run"; done
}

# Sets `verdict` where run $1 does not pass.
judge() {
  local baseline wrong status=0
  wrong=$(rows "SELECT count(*) FROM results WHERE run = $1 AND status = 'wrong'")
  baseline=$(rows "SELECT max(run) FROM run_summaries WHERE $(is_pinned) AND $(is_like "$1")")
  if [[ -n $baseline ]]; then
    "$tilesweep" compare "$baseline" "$1" --db "$database" || status=$?
    ((status <= 1)) || exit "$status"
  elif ((wrong == 0)); then
    pin "$1"
  else
    echo "run $1 has $wrong wrong results, so it does not become the first baseline" >&2
    status=1
  fi
  if ((status != 0)); then
    echo "run $1 failed; to accept it: $0 accept $(printf %q "$folder") $1" >&2
    verdict=1
  fi
}

check() {
  local run runs emitted verdict=0
  require_complete "$@"
  for run; do judge "$run"; done
  "$tilesweep" report --db "$database" --output "$folder/report.html"
  ((verdict == 0)) || refuse "failed: $folder/table.hpp was left as it was" 1

  # Any other model is emitted from its baseline, as its latest run may have failed.
  runs=$(rows "SELECT max(run) FROM run_summaries
               WHERE (run IN ($(IFS=, && echo "$*")) OR $(is_pinned))
                 AND cache = (SELECT cache FROM runs WHERE id = $1)
               GROUP BY device")
  for run in $runs; do emitted+=(--run "$run"); done
  "$tilesweep" emit --db "$database" "${emitted[@]}" --output "$folder/table.hpp"
}

run() {
  local label runs
  label=nightly-$(date -u +%Y-%m-%dT%H:%M:%S.%3NZ)
  "$tilesweep" sweep "$@" --db "$database" --label "$label"
  runs=$(rows "SELECT id FROM runs WHERE label = '$label'")
  [[ -n $runs ]] || refuse "the sweep recorded no run"
  # shellcheck disable=SC2086  # One word for each number.
  check $runs
}

[[ $action != run ]] || mkdir -p -- "$folder"
[[ -d $folder ]] || refuse "$folder is not a folder"
exec 9>>"$folder/lock"
flock --nonblock 9 || refuse "another nightly run is using $folder" 3
touch -- "$baselines"
"$action" "$@"
