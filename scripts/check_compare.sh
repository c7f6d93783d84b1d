#!/usr/bin/env bash
# Usage: scripts/check_compare.sh DB BEFORE_ID AFTER_ID
# Takes two runs of one grid on one device. They must compare with no regression, and a 5% slowdown that is
# planted in a copy of the second must be found in 9 of 10 of the places where it was planted.
set -euo pipefail

if [[ $# != 3 || ! $2$3 =~ ^[0-9]+$ ]]; then
  sed -n 's/^# //p' "$0" >&2
  exit 2
fi
database=$1 before=$2 after=$3
tilesweep=${TILESWEEP:-$(dirname "$0")/../build/tilesweep}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
failed=0

# check NAME SUBJECT TRIALS MEASUREMENTS slows the measurements, of the trials, that meet two SQL conditions.
check() {
  cp "$database" "$scratch/copy.db"
  chmod u+w "$scratch/copy.db"
  sqlite3 "$scratch/copy.db" "
    CREATE TABLE planted AS SELECT * FROM (
      SELECT t.id, t.table_id, p.text AS problem, row_number() OVER (ORDER BY t.id) AS place,
             count(*) OVER () AS places
      FROM trials t JOIN problems p ON p.id = problem_id WHERE run_id = $after AND winner_id IS NOT NULL)
    WHERE $3;
    UPDATE measurements SET time_us = time_us * 1.05,
      samples = (SELECT json_group_array(CAST(value * 1.05 AS INTEGER)) FROM json_each(samples))
    FROM planted WHERE planted.id = trial_id AND status = 'ok' AND $4"
  "$tilesweep" compare "$before" "$after" --db "$scratch/copy.db" --format csv >"$scratch/found.csv" \
    2>"$scratch/log" || (($? == 1)) || { cat "$scratch/log" >&2 && exit 2; }
  local planted found others
  read -r planted found others < <(sqlite3 -separator ' ' "$scratch/copy.db" \
    ".import --csv '$scratch/found.csv' findings" "
    SELECT (SELECT count(*) FROM planted),
           count(*) FILTER (WHERE subject = '$2' AND problem IN (SELECT problem FROM planted)),
           count(*) FILTER (WHERE problem NOT IN (SELECT problem FROM planted))
    FROM findings WHERE verdict = 'regression'")
  echo "$1: found $found of $planted, and $others regressions elsewhere"
  ((10 * found >= 9 * planted && others == 0)) || failed=1
}

check "nothing planted" winner false false
check "ten problems" winner "place * 10 % places < 10" true
check "every problem" winner true true
check "the table's picks" table "table_id IS NOT NULL" "blueprint_id = table_id"
exit $failed
