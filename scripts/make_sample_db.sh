#!/usr/bin/env bash
# Usage: scripts/make_sample_db.sh DB...
# Makes examples/sample.db.gz from these databases, without the names of their hosts and cards.
set -euo pipefail
root=$(dirname "$0")/..
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$root/build/tilesweep" merge "$@" --db "$scratch/sample.db" --require-complete
sqlite3 "$scratch/sample.db" "
  CREATE TEMP TABLE numbered AS SELECT id, dense_rank() OVER (ORDER BY host) AS host,
                                       dense_rank() OVER (ORDER BY card_uuid) AS card FROM parts;
  UPDATE parts SET host = 'host-' || n.host, card_uuid = 'card-' || n.card FROM numbered n WHERE n.id = parts.id;
  VACUUM"
gzip -9n "$scratch/sample.db"
if (($(stat -c %s "$scratch/sample.db.gz") > 3000000)); then
  echo "The sample would be over 3 MB: sweep a smaller grid, or prune it." >&2
  exit 1
fi
mv "$scratch/sample.db.gz" "$root/examples/"
