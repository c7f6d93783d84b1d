#!/usr/bin/env python3
"""Times Kernel Tuner and `tilesweep sweep` on the same resize kernel, blueprints and problems.

Needs an NVIDIA GPU, `pip install kernel_tuner cuda-bindings`, and the build's tilesweep and
resize_launches_benchmark. Both tuners start with empty caches and verify every blueprint.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
from kernel_tuner.accuracy import Tunable

# The smaller shapes of the scorecard, in f32, which NumPy can verify.
PROBLEMS = [
    "resize n=8 c=512 in=20x20 out=40x40 mode=nearest layout=nhwc",
    "resize n=1 c=768 in=37x37 out=64x64 mode=bicubic layout=nhwc",
    "resize n=1 c=3 in=2048x2048 out=1024x1024 mode=bicubic layout=nchw",
    "resize n=8 c=1 in=480x640 out=518x686 mode=bilinear layout=nchw",
    "resize n=4 c=16 in=256x256 out=512x512 mode=bilinear layout=nhwc",
    "resize n=1 c=3 in=2048x2048 out=1024x1024 mode=lanczos3 layout=nhwc",
]
# Kernel Tuner does not raise a kernel's limit on shared memory above this default.
MOST_SHARED_BYTES = 48 << 10

# Kernel Tuner passes no struct by value, so this entry point replaces ours. The body is the same.
SOURCE = """
#include "tilesweep/kernels/device/prelude.cuh"
#undef TS_KERNEL
#define TS_KERNEL(name, Params, run)
#include "tilesweep/kernels/resize/device/kernel.cuh"

using namespace tilesweep::device;
extern "C" __global__ void __launch_bounds__(TS_LAUNCH_BOUNDS)
tuned(const float* input, float* output, const unsigned char* launch) {
  resize::Params params = *reinterpret_cast<const resize::Params*>(launch);
  params.input = reinterpret_cast<const u8*>(input);
  params.output = reinterpret_cast<u8*>(output);
  params.column_table = reinterpret_cast<const float*>(launch + u64(params.column_table));
  params.row_table = reinterpret_cast<const u32*>(launch + u64(params.row_table));
  resize::run(params);
}
"""


@dataclass
class Case:
    problem: str
    folder: Path
    launches: list[dict[str, Any]]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def keys_of(words: str) -> dict[str, str]:
    return dict(word.split("=") for word in words.split() if "=" in word)


def prepare(build: Path, problem: str, folder: Path) -> Case:
    """Writes the launches, an input and the expected output. None of this is timed."""
    folder.mkdir()
    lines = output_of(build / "benchmarks/resize_launches_benchmark", problem, folder).splitlines()
    launches = [json.loads(line) for line in lines]
    keys = keys_of(problem)
    images, channels = int(keys["n"]), int(keys["c"])
    extent = [int(side) for side in keys["in"].split("x")]
    shape = [images, *extent, channels] if keys["layout"] == "nhwc" else [images, channels, *extent]
    np.save(folder / "x.npy", np.random.default_rng(0).standard_normal(shape, dtype=np.float32))
    files = ["--input", str(folder / "x.npy"), "--output", str(folder / "y.npy")]
    output_of(build / "tilesweep", "apply", problem, "--device", "cpu", *files)
    return Case(problem, folder, [each for each in launches if each["shared_bytes"] <= MOST_SHARED_BYTES])


def run_kernel_tuner(case: Case) -> tuple[float, list[dict[str, Any]]]:
    launches = case.launches
    source, expected = np.load(case.folder / "x.npy"), np.load(case.folder / "y.npy")
    tables = {i: np.fromfile(case.folder / each["file"], np.uint8) for i, each in enumerate(launches)}
    units = [each["units"] for each in launches]
    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "tuned",
        SOURCE,
        lambda chosen: tuple(launches[chosen["launch"]]["cubes"]),
        [source, np.zeros_like(expected), Tunable("launch", tables)],
        {"launch": list(tables), "block_size_x": sorted(set(units))},
        restrictions=[f"block_size_x == {units}[launch]"],
        grid_div_x=1,
        grid_div_y=1,
        smem_args={"size": lambda chosen: launches[chosen["launch"]]["shared_bytes"]},
        # Only what the kernel reads, so that launches with one configuration can share NVRTC's cache.
        defines={
            "TS_PLANE_SIZE": 32,
            "TS_CONFIG_VALUES": lambda chosen: launches[chosen["launch"]]["config"],
            "TS_LAUNCH_BOUNDS": lambda chosen: launches[chosen["launch"]]["max_units"],
        },
        compiler_options=["--std=c++20", f"-I{case.folder}"],
        answer=[None, expected, None],
        atol=1e-4,
        lang="NVCUDA",
        quiet=True,
    )
    seconds = time.perf_counter() - start
    if sum(isinstance(result.get("time"), float) for result in results) != len(launches):
        raise RuntimeError(f"Kernel Tuner did not time every blueprint of {case.problem}")
    return seconds, results


def table(header: str, keys: dict[str, str]) -> str:
    return f"[[{header}]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def run_tilesweep(build: Path, cases: list[Case], folder: Path) -> tuple[float, int]:
    """One sweep of the problems' own spaces, which hold all that Kernel Tuner was given, timed from outside."""
    grid, database = folder / "grid.toml", folder / "results.db"
    grid.write_text("".join(table("problems", {"op": "resize", **keys_of(case.problem)}) for case in cases))
    database.unlink(missing_ok=True)
    start = time.perf_counter()
    output_of(build / "tilesweep", "sweep", grid, "--db", database, "--device", "cuda:0")
    seconds = time.perf_counter() - start
    query = "SELECT count(*) AS n FROM results WHERE status = 'ok' AND alias_of IS NULL"
    count = json.loads(output_of(build / "tilesweep", "sql", query, "--db", database, "--format", "json"))[0]["n"]
    if count < sum(len(case.launches) for case in cases):
        raise RuntimeError("tilesweep did not time every blueprint")
    return seconds, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument(
        "--seconds", type=float, default=600, help="begin no further problem once Kernel Tuner has had this long"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(TILESWEEP_CACHE_DIR=str(folder / "cache"), CUDA_CACHE_PATH=str(folder / "cuda"))
        cases: list[Case] = []
        theirs = 0.0
        for problem in PROBLEMS:
            if theirs >= options.seconds:
                break
            cases.append(prepare(options.build, problem, folder / str(len(cases))))
            seconds, results = run_kernel_tuner(cases[-1])
            theirs += seconds
            parts = ", ".join(
                f"{part} {sum(result[f'{part}_time'] for result in results) / 1000:.1f} s"
                for part in ("compile", "verification", "benchmark")
            )
            print(f"{problem}: {len(results)} blueprints, Kernel Tuner {seconds:.1f} s ({parts})", flush=True)
        print(f"Kernel Tuner: {sum(len(case.launches) for case in cases)} blueprints in {theirs:.1f} s")
        for cache in ("empty", "warm"):
            ours, count = run_tilesweep(options.build, cases, folder)
            print(f"tilesweep, {cache} cache: {count} blueprints in {ours:.2f} s, {theirs / ours:.1f}x less")


if __name__ == "__main__":
    main()
