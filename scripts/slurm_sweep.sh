#!/usr/bin/env bash
# Usage: scripts/slurm_sweep.sh GRID SHARDS FOLDER DATABASE [SWEEP_OPTION...] [-- SBATCH_OPTION...]
# Submits an array job that sweeps GRID in SHARDS parts into FOLDER, and a job that then merges them into
# DATABASE, and prints the two job ids. Submitting again with the same FOLDER finishes what is missing.
# The sbatch options are the array's, by default one GPU and 8 cores a shard; the SBATCH_* variables reach both
# jobs. $TILESWEEP names the binary, which the nodes must see. docs/cluster.md has more.
set -euo pipefail

if (($# < 4)) || ! [[ $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 GRID SHARDS FOLDER DATABASE [SWEEP_OPTION...] [-- SBATCH_OPTION...]" >&2
  exit 2
fi
scripts=$(dirname "$(realpath "$0")")
tilesweep=$(realpath -e "${TILESWEEP:-$scripts/../build/tilesweep}") || exit 2
grid=$(realpath -e -- "$1") || exit 2
shards=$2
mkdir -p -- "$3"
folder=$(realpath -- "$3")
database=$(realpath -- "$4") || exit 2
shift 4

sweep_options=()
while (($# > 0)) && [[ $1 != -- ]]; do
  sweep_options+=("$1")
  shift
done
(($# > 0)) || set -- -- --gpus=1 --cpus-per-task=8
shift

# sbatch reads % in a log's name as a pattern.
logs=${folder//%/%%}
array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" "$@" \
  "$scripts/slurm/shard.sbatch" "$tilesweep" "$grid" "$shards" "$folder" "${sweep_options[@]}")
array=${array%%;*}
# After any outcome, so that what the other shards measured is kept when one fails.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$logs/merge.log" \
  "$scripts/slurm/merge.sbatch" "$tilesweep" "$shards" "$folder" "$database")
echo "$array ${merge%%;*}"
