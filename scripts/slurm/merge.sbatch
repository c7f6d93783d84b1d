#!/usr/bin/env bash
#SBATCH --job-name=tilesweep-merge
#SBATCH --open-mode=append
# The job that follows the array of scripts/slurm_sweep.sh: TILESWEEP SHARDS FOLDER DATABASE
# It fails where a shard is missing or unfinished.
set -euo pipefail
exec "$1" merge "$3"/shard-*-of-"$2".db --db "$4" --require-complete
