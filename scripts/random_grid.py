#!/usr/bin/env python3
"""Prints a grid of random problems of the kinds that networks and image pipelines run."""

import argparse
import json
import math
import random
from collections.abc import Callable

Problem = dict[str, int | bool | str]
Extent = tuple[int, int]

PHOTOS = [(480, 640), (720, 1280), (1080, 1920), (2160, 3840), (375, 500), (768, 1024)]
CROPS = [224, 256, 299, 384, 512, 640, 1024]
MAPS = [7, 8, 14, 16, 20, 28, 32, 40, 56, 64, 80, 112, 128, 160, 256, 512]
CHANNELS = [8, 16, 19, 21, 24, 32, 48, 64, 80, 96, 128, 150, 192, 256, 320, 512, 1024]
BATCHES = [1, 1, 1, 2, 2, 3, 4, 8, 16, 32]
# Larger problems would take most of a sweep's time, and behave as these do.
MOST_ELEMENTS = 48 << 20
MOST_MULTIPLIES = 10**10


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def any_extent(rng: random.Random, low: int, high: int) -> Extent:
    height = log_uniform(rng, low, high)
    return round(height), round(height * log_uniform(rng, 0.7, 1.8))


def map_extent(rng: random.Random) -> Extent:
    side = rng.choice(MAPS)
    return rng.choice([(side, side), (side, side), (side, 2 * side), any_extent(rng, 6, 300)])


def text(extent: Extent) -> str:
    return f"{extent[0]}x{extent[1]}"


def resize(rng: random.Random) -> Problem | None:
    n = rng.choice(BATCHES)
    if is_image := rng.random() < 0.4:
        c = rng.choice([1, 3, 3, 3, 4])
        side = rng.choice(CROPS)
        source = rng.choice([rng.choice(PHOTOS), (side, side), any_extent(rng, 100, 2500)])
        scale = rng.choice([0.25, 0.5, 0.5, 1.5, 2, 2, 3, 4, log_uniform(rng, 0.1, 1), log_uniform(rng, 0.5, 3)])
    else:
        c = rng.choice(CHANNELS)
        source = map_extent(rng)
        scale = rng.choice([0.25, 0.5, 2, 2, 2, 2, 4, 8, log_uniform(rng, 0.2, 1), log_uniform(rng, 1, 6)])
    target = max(int(source[0] * scale), 1), max(int(source[1] * scale), 1)
    if is_image and rng.random() < 0.2:
        target = (rng.choice(CROPS),) * 2
    if n * c * (math.prod(source) + math.prod(target)) > MOST_ELEMENTS:
        return None
    mode = rng.choices(["nearest", "nearest_exact", "bilinear", "bicubic", "lanczos3"], [4, 1, 7, 5, 3])[0]
    aligned = not mode.startswith("nearest") and rng.random() < 0.25
    return {"n": n, "c": c, "in": text(source), "out": text(target), "mode": mode, "align_corners": aligned}


def irregular(rng: random.Random, problem: Problem) -> Problem | None:
    """The same mode, with any batch, channel count, extent and ratio."""
    n, c = int(log_uniform(rng, 1, 33)), int(log_uniform(rng, 1, 2049))
    source, scale = any_extent(rng, 8, 2200), log_uniform(rng, 0.25, 4)
    height, width = (max(round(side * scale * log_uniform(rng, 0.9, 1.1)), 1) for side in source)
    if not 1 << 20 < n * c * (math.prod(source) + height * width) <= MOST_ELEMENTS:
        return None
    return problem | {"n": n, "c": c, "in": text(source), "out": text((height, width))}


def conv_transpose2d(rng: random.Random) -> Problem | None:
    kernel, stride, padding, output_padding = rng.choices(
        [(2, 2, 0, 0), (4, 2, 1, 0), (3, 2, 1, 1), (3, 1, 1, 0), (5, 2, 2, 1), (4, 4, 0, 0), (8, 4, 2, 0)],
        [5, 5, 4, 2, 1, 1, 1],
    )[0]
    n, c, source = rng.choice(BATCHES), rng.choice(CHANNELS), map_extent(rng)
    out_c = rng.choice([c, c // 2, c // 2, rng.choice(CHANNELS), rng.choice([1, 3])])
    groups = rng.choices([1, math.gcd(c, out_c, 4), c], [8, 1, 1])[0]
    if groups == c:
        out_c = c
    pixels = n * math.prod(source)
    if pixels * (c + out_c * stride**2) > MOST_ELEMENTS:
        return None
    if pixels * c * out_c // groups * kernel**2 > MOST_MULTIPLIES:
        return None
    shape: Problem = {"n": n, "c": c, "out_c": out_c, "in": text(source), "kernel": kernel, "stride": stride}
    return shape | {
        "padding": padding,
        "output_padding": output_padding,
        "groups": groups,
        "bias": rng.random() < 0.5,
    }


DRAWS: dict[str, Callable[[random.Random], Problem | None]] = {
    "resize": resize,
    "resize_backward": resize,
    "conv_transpose2d": conv_transpose2d,
}


def draw_tables(op: str, count: int, seed: int, irregulars: bool) -> list[str]:
    rng = random.Random(f"{op} {seed}")
    tables: dict[str, None] = {}
    while len(tables) < count:
        shape = DRAWS[op](rng)
        if shape and irregulars:
            shape = irregular(rng, shape)
        if shape:
            dtype = rng.choices(["f32", "f16", "bf16"], [2, 2, 1])[0]
            problem = {"op": op, **shape, "dtype": dtype, "layout": rng.choice(["nchw", "nhwc"])}
            tables["".join(f"{key} = {json.dumps(value)}\n" for key, value in problem.items())] = None
    return list(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--op", action="append", choices=DRAWS, help="by default, every operation")
    parser.add_argument(
        "--count", type=int, default=300, choices=range(1, 10001), metavar="N", help="for each operation"
    )
    parser.add_argument("--seed", type=int, default=1, help="1 gives the problems of the default table")
    parser.add_argument("--irregular", action="store_true", help="resize only: any channels, extents and ratios")
    options = parser.parse_args()
    allowed = [op for op, draw in DRAWS.items() if draw is resize or not options.irregular]
    if not set(options.op or ()) <= set(allowed):
        parser.error(f"--irregular is for {' and '.join(allowed)}")
    for op in options.op or allowed:
        for table in draw_tables(op, options.count, options.seed, options.irregular):
            print(f"[[problems]]\n{table}")


if __name__ == "__main__":
    main()
