#!/usr/bin/env python3
"""Prints how much slower than each winner of the latest sweeps a strategy's pick is, on this machine."""

import argparse
import json
import math
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

TILESWEEP = Path(__file__).resolve().parent.parent / "build" / "tilesweep"


def tilesweep(*arguments: str) -> Any:
    return json.loads(subprocess.run([TILESWEEP, *arguments], check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True, help="an exhaustive sweep of problems that the table never saw")
    parser.add_argument("--strategy", default="table")
    options = parser.parse_args()

    def query(sql: str) -> Any:
        return tilesweep("sql", sql, "--db", options.db, "--format", "json")

    swept = "FROM results WHERE status = 'ok' AND run IN (SELECT run FROM latest_winners WHERE cache = 'cold')"
    rows = query(f"SELECT device, problem, blueprint, time_us {swept}")
    times = {(row["device"], row["problem"], row["blueprint"]): row["time_us"] for row in rows}
    slowdowns = defaultdict(list)
    for winner in query("SELECT device, op, problem, time_us FROM latest_winners WHERE cache = 'cold'"):
        pick = tilesweep("select", winner["problem"], "--strategy", options.strategy, "--json")
        if pick["model"] != winner["device"]:
            parser.error(f"{options.db} has a sweep of {winner['device']}, but this machine has {pick['model']}")
        time_us = times.get((winner["device"], winner["problem"], pick["blueprint"]))
        if time_us is None:
            time_us = tilesweep("bench", winner["problem"], "--strategy", pick["blueprint"], "--json")["time_us"]
        slowdowns[winner["op"]].append(max(time_us / winner["time_us"] - 1, 0))
    for op, values in slowdowns.items():
        p95 = sorted(values)[math.ceil(0.95 * len(values)) - 1]
        print(f"{op}: mean {statistics.mean(values):.1%}, 95th percentile {p95:.1%}, {len(values)} problems")


if __name__ == "__main__":
    main()
