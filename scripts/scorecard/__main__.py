"""python3 -m scripts.scorecard OPERATION"""

import argparse
import contextlib
import dataclasses
import json
import os
import random
import sqlite3
import sys
from pathlib import Path

import torch

from .case import run_case
from .compile_ahead import compile_ahead
from .conv_transpose2d import ConvTranspose2d
from .library import Plan, Stream
from .problem import Problem, Suite, grid_text, read_grid
from .resize import Resize, ResizeBackward
from .summary import print_summary

ROOT = Path(__file__).resolve().parents[2]
SUITES: dict[str, Suite] = {
    "resize": Resize(),
    "resize_backward": ResizeBackward(),
    "conv_transpose2d": ConvTranspose2d(),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scorecard", description="Time tilesweep beside its peers.")
    parser.add_argument("operation", choices=SUITES)
    parser.add_argument("--device", type=torch.device, default="cuda:0")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--random", type=int, metavar="COUNT", help="draw problems in place of the fixed list")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--match", default="", metavar="WORDS", help="keep problems with all of these key=value")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep every Nth problem")
    parser.add_argument("--write-grid", type=Path, metavar="FILE", help="write the problems for a sweep, and stop")
    parser.add_argument("--db", type=Path, help="time this database's winners, on the problems that it has")
    parser.add_argument("--skip", action="append", default=[], metavar="PEER", help="eager, compile, npp, stream")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write each case as a line of JSON")
    return parser.parse_args()


def choose_problems(options: argparse.Namespace) -> list[Problem]:
    if options.random:
        print(f"seed {options.seed}")
        generator = random.Random(options.seed)
        texts = [SUITES[options.operation].draw(generator) for _ in range(options.random)]
    else:
        texts = read_grid(ROOT / "sweeps" / "grids" / f"scorecard_{options.operation}.toml")
    problems = [Problem.parse(text, options.build) for text in texts]
    matching = [problem for problem in problems if set(options.match.split()) <= set(problem.text.split())]
    return matching[:: options.every]


def read_winners(path: Path) -> dict[str, str]:
    with contextlib.closing(sqlite3.connect(path.resolve().as_uri() + "?mode=ro", uri=True)) as database:
        return dict(database.execute("SELECT problem, blueprint FROM winners ORDER BY run"))


def main() -> int:
    options = parse_options()
    suite, device, problems = SUITES[options.operation], options.device, choose_problems(options)
    if options.write_grid:
        options.write_grid.write_text(grid_text(problem.text for problem in problems))
        return 0
    winners = read_winners(options.db) if options.db else None
    if winners is not None:
        problems = [problem for problem in problems if problem.text in winners]
    on_gpu = device.type == "cuda"
    if on_gpu:
        # The default stream cannot be captured.
        torch.cuda.set_stream(torch.cuda.Stream(device))
        if "compile" not in options.skip and options.operation == "resize":
            compile_ahead(suite, problems, device)
    hardware = torch.cuda.get_device_name(device) if on_gpu else f"CPU, {torch.get_num_threads()} threads"
    print(f"{options.operation} on {hardware}, PyTorch {torch.__version__}, {options.db or 'default strategy'}")
    stream = Stream(options.build, device) if on_gpu and "stream" not in options.skip else None

    results = []
    with open(options.output or os.devnull, "w", buffering=1) as output:
        for problem in problems:
            strategy = "table" if winners is None else winners[problem.text]
            with contextlib.closing(Plan(options.build, problem, strategy, device)) as plan:
                results.append(run_case(suite, problem, plan, stream, options.skip))
            print(json.dumps(dataclasses.asdict(results[-1])), file=output)
            # Each graph had a memory pool of its own.
            torch.cuda.empty_cache()
    print_summary(results)
    return 1 if any(result.faults for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
