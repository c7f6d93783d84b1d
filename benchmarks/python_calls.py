"""Times eager calls of the Python package beside torch.nn.functional's, on the first GPU, else the CPU.

"host" is how long a call takes to return, and "whole" includes waiting for the device: on a CPU they are the same.
The two take turns, and each figure is the least of the rounds, since other work only ever adds time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from typing import Any

import tilesweep
import torch

Case = tuple[str, str, tuple[torch.Tensor, ...], dict[str, Any]]


def cases(device: torch.device) -> Iterator[Case]:
    for size, shape in ("small", (1, 3, 4, 4)), ("large", (1, 3, 1080, 1920)):
        x = torch.randn(shape, device=device)
        for mode in "nearest", "bilinear", "bicubic":
            yield f"{size} {mode} scale_factor=2", "interpolate", (x,), {"scale_factor": 2, "mode": mode}
        half = shape[2] // 2, shape[3] // 2
        yield f"{size} bilinear size={half}", "interpolate", (x,), {"size": half, "mode": "bilinear"}
    for size, c, extent in ("small", 2, 4), ("large", 64, 128):
        shapes = (1, c, extent, extent), (c, c, 2, 2), (c,)
        tensors = tuple(torch.randn(shape, device=device) for shape in shapes)
        yield f"{size} conv_transpose2d", "conv_transpose2d", tensors, {"stride": 2}


def time_us(function: Callable[..., torch.Tensor], case: Case, calls: int) -> tuple[float, float]:
    _, _, tensors, arguments = case
    start = time.perf_counter()
    for _ in range(calls):
        function(*tensors, **arguments)
    returned = time.perf_counter()
    if tensors[0].is_cuda:
        torch.cuda.synchronize()
    return (returned - start) * 1e6 / calls, (time.perf_counter() - start) * 1e6 / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    on_gpu = options.device.type == "cuda"
    if on_gpu:
        torch.cuda.set_device(options.device.index or 0)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if on_gpu else 'the CPU'}, us a call")
    print(f"{'':36}{'host':>10}{'PyTorch':>10}{'more':>10}{'whole':>10}{'PyTorch':>10}")
    for case in cases(options.device):
        name, function = case[:2]
        # Few enough that a GPU's queue never fills, which would make the host wait.
        calls = 100 if on_gpu or name.startswith("small") else 1
        modules = tilesweep, torch.nn.functional
        rounds = [[time_us(getattr(m, function), case, calls) for m in modules] for _ in range(options.rounds)]
        (host, whole), (their_host, their_whole) = torch.tensor(rounds).amin(0).tolist()
        figures = host, their_host, host - their_host, whole, their_whole
        print(f"{name:36}" + "".join(f"{figure:10.1f}" for figure in figures))


if __name__ == "__main__":
    main()
