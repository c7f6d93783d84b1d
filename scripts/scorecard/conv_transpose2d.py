"""The suite of conv_transpose2d."""

import math
import random

import torch

from .problem import Peer, Problem, Shape

# Kernel, stride, padding and output padding, as networks combine them.
WINDOWS = [
    (2, 2, 0, 0),
    (3, 2, 1, 1),
    (4, 2, 1, 0),
    (5, 2, 2, 1),
    (3, 1, 1, 0),
    (3, 3, 0, 0),
    (4, 4, 0, 0),
    (8, 4, 2, 0),
]
CHANNELS = [16, 24, 32, 48, 64, 96, 128, 192, 256, 320, 384, 512, 768, 1024]


class ConvTranspose2d:
    def shapes(self, problem: Problem) -> tuple[list[Shape], Shape]:
        n, c, out_c, groups = (int(problem[key]) for key in ("n", "c", "out_c", "groups"))
        keys = "in", "kernel", "stride", "padding", "output_padding", "dilation"
        axes = zip(*map(problem.pair, keys), strict=True)
        out = [(i - 1) * s + d * (k - 1) + 1 + extra - 2 * p for i, k, s, p, extra, d in axes]
        inputs: list[Shape] = [(n, c, *problem.pair("in")), (c, out_c // groups, *problem.pair("kernel"))]
        if problem["bias"] == "true":
            inputs.append((out_c,))
        return inputs, (n, out_c, *out)

    def peers(self, problem: Problem, device: torch.device) -> list[Peer]:
        torch.backends.cudnn.benchmark = True
        torch.backends.cudnn.allow_tf32 = False
        stride, padding, extra, dilation = map(problem.pair, ("stride", "padding", "output_padding", "dilation"))
        groups = int(problem["groups"])

        def run(source: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
            return torch.nn.functional.conv_transpose2d(source, weight, bias, stride, padding, extra, groups, dilation)

        return [Peer("cudnn" if device.type == "cuda" else "eager", run)]

    def group(self, problem: Problem) -> str:
        thin = min(int(problem["c"]), int(problem["out_c"])) < 32 * int(problem["groups"])
        return f"{'thin' if thin else 'dense'} {'f32' if problem['dtype'] == 'f32' else '16-bit'}"

    def draw(self, generator: random.Random) -> str:
        """Any extents, with 4 to 256 MB in the two tensors. About two in three are dense. None has a bias,
        which PyTorch would add in a second kernel."""
        kernel, stride, padding, extra = generator.choice(WINDOWS)
        kind = generator.choice(["dense"] * 9 + ["few", "grouped", "depthwise"])
        dtype = generator.choice(["f32", "f16", "bf16"])
        while True:
            c, out_c = generator.choice(CHANNELS), generator.choice(CHANNELS)
            groups = {"grouped": generator.choice([4, 8]), "depthwise": c}.get(kind, 1)
            out_c = {"few": generator.randint(1, 21), "depthwise": c}.get(kind, out_c)
            n, height = int(2 ** generator.uniform(0, 7)), int(2 ** generator.uniform(2, 8))
            width = int(height * generator.uniform(0.7, 1.6))
            pixels = n * height * width
            size = pixels * (c + out_c * stride**2) * (4 if dtype == "f32" else 2)
            multiplies = pixels * math.prod((c, out_c // groups, kernel, kernel))
            if 4e6 < size < 256e6 and multiplies < 4e10:
                break
        return (
            f"conv_transpose2d n={n} c={c} out_c={out_c} in={height}x{width} kernel={kernel} stride={stride} "
            f"padding={padding} output_padding={extra} groups={groups} dtype={dtype} "
            f"layout={generator.choice(['nchw', 'nhwc'])}"
        )
