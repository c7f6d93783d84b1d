#!/usr/bin/env bash
# Builds, sweeps a small grid on the best device present, prints the winners and emits a table.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
build/tilesweep sweep sweeps/grids/quick.toml --db results.db --label quick
build/tilesweep emit --db results.db --output build/table.hpp --run "$(
  build/tilesweep sql --db results.db --format csv "SELECT max(run) FROM results WHERE label = 'quick'" | tail -n 1
)"
