"""The suites of resize and resize_backward."""

import math
import random

import torch

from .npp import npp_peers
from .problem import Peer, Problem, Shape


def align_corners(problem: Problem) -> bool | None:
    return None if problem["mode"].startswith("nearest") else problem["align_corners"] == "true"


class Resize:
    operation = "resize"

    def shapes(self, problem: Problem) -> tuple[list[Shape], Shape]:
        planes = int(problem["n"]), int(problem["c"])
        return [planes + problem.pair("in")], planes + problem.pair("out")

    def peers(self, problem: Problem, device: torch.device) -> list[Peer]:
        size, mode, aligned = problem.pair("out"), problem["mode"].replace("_", "-"), align_corners(problem)

        def eager(source: torch.Tensor) -> torch.Tensor:
            return torch.nn.functional.interpolate(source, size, mode=mode, align_corners=aligned)

        # PyTorch scales in floating point, so its nearest modes pick a neighbouring pixel here and there.
        smooth = aligned is None
        peers = [] if mode == "lanczos3" else [Peer("eager", eager, smooth)]
        if device.type == "cpu":
            return peers
        if peers:
            # Otherwise, after a few shapes, Dynamo gives up on the function and runs it eagerly.
            torch.compiler.reset()
            peers.append(Peer("compile", torch.compile(eager, dynamic=False, fullgraph=True), smooth))
        return peers + npp_peers(problem, device)

    def group(self, problem: Problem) -> str:
        return problem["mode"].removesuffix("_exact")

    def draw(self, generator: random.Random) -> str:
        """Any extents and ratios, with 4 to 256 MB in the two tensors."""

        def spread(low: float, high: float) -> float:
            return math.exp(generator.uniform(math.log(low), math.log(high)))

        while True:
            n, c = int(spread(1, 33)), int(spread(1, 2049))
            height, ratio = spread(8, 2200), spread(0.25, 4)
            source = int(height), int(height * spread(0.6, 1.8))
            out = [max(round(extent * ratio * spread(0.9, 1.1)), 1) for extent in source]
            dtype = generator.choice(["f32", "f16", "bf16"])
            if 4e6 < n * c * (math.prod(source) + math.prod(out)) * (4 if dtype == "f32" else 2) < 256e6:
                break
        mode = generator.choice(["nearest", "bilinear", "bicubic", "lanczos3"])
        return (
            f"{self.operation} n={n} c={c} in={source[0]}x{source[1]} out={out[0]}x{out[1]} mode={mode} "
            f"align_corners={generator.choice(['false', 'false', 'true'])} dtype={dtype} "
            f"layout={generator.choice(['nchw', 'nhwc'])}"
        )


class ResizeBackward(Resize):
    operation = "resize_backward"

    def shapes(self, problem: Problem) -> tuple[list[Shape], Shape]:
        (source,), output = super().shapes(problem)
        return [output], source

    def peers(self, problem: Problem, device: torch.device) -> list[Peer]:
        if problem["mode"] == "lanczos3":
            return []
        name = "_upsample_nearest_exact" if problem["mode"] == "nearest_exact" else f"upsample_{problem['mode']}"
        backward = getattr(torch.ops.aten, f"{name}2d_backward")
        aligned = align_corners(problem)
        arguments = problem.pair("out"), self.shapes(problem)[1], *([] if aligned is None else [aligned])
        return [Peer("eager", lambda gradient: backward(gradient, *arguments))]
