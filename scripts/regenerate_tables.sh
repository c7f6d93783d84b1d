#!/usr/bin/env bash
# Usage: scripts/regenerate_tables.sh DATABASE [SWEEP_OPTION...]
# Sweeps the default grid on this machine's GPU, and emits the default table from the latest sweep of each
# device model in DATABASE. Take the same DATABASE from card to card, so that the table keeps them all.
set -euo pipefail
database=$(realpath "${1:?usage: $0 DATABASE [SWEEP_OPTION...]}")
shift
cd "$(dirname "$0")/.."

scripts/build.sh
{
  cat sweeps/grids/scorecard_*.toml
  scripts/random_grid.py --op resize --op resize_backward --count 600
  scripts/random_grid.py --irregular --count 100
  scripts/random_grid.py --op conv_transpose2d --count 500
} >build/default_grid.toml
build/tilesweep sweep build/default_grid.toml --db "$database" --label default-table "$@"
build/tilesweep emit --db "$database" --run default-table --output tuner/tables/default.hpp
scripts/build.sh
