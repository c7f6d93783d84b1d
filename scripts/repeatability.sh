#!/usr/bin/env bash
# Usage: scripts/repeatability.sh [SWEEP_OPTION...]
# Sweeps one grid twice, and prints by how many percent the times of the blueprints that were finalists in both
# runs differ.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

for _ in 1 2; do
  build/tilesweep sweep "${GRID:-sweeps/grids/repeatability.toml}" --db "$folder/results.db" "$@" | grep -A99 '^run '
done
build/tilesweep sql --db "$folder/results.db" "
  WITH pairs AS (
    SELECT 100 * (max(time_us) / min(time_us) - 1) AS percent,
           percent_rank() OVER (ORDER BY max(time_us) / min(time_us)) AS rank
    FROM results WHERE finalist AND status = 'ok' AND alias_of IS NULL
    GROUP BY device, problem, blueprint HAVING count(*) = 2
  )
  SELECT count(*) AS pairs, min(percent) FILTER (WHERE rank >= 0.5) AS median,
         min(percent) FILTER (WHERE rank >= 0.99) AS p99, max(percent) AS worst
  FROM pairs"
