#!/usr/bin/env bash
#SBATCH --job-name=tilesweep
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array that scripts/slurm_sweep.sh submits: TILESWEEP GRID SHARDS FOLDER [SWEEP_OPTION...]
set -euo pipefail
index=${SLURM_ARRAY_TASK_ID:?submit this as an array job}
# exec, so that Slurm's SIGTERM reaches the sweep, and the job lasts until it has saved its rows.
exec "$1" sweep "$2" --shard "$index/$3" --db "$4/shard-$index-of-$3.db" --resume "${@:5}"
