"""NPP's resize, which takes one image of 1, 3 or 4 interleaved channels."""

import ctypes
import functools
from ctypes import c_int, c_size_t, c_uint, c_void_p

import torch

from .library import current_stream
from .problem import Peer, Problem

MODES = {"nearest": 1, "nearest_exact": 1, "bilinear": 2, "bicubic": 4, "lanczos3": 16}


class Size(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


class Rectangle(ctypes.Structure):
    _fields_ = (("x", c_int), ("y", c_int), ("size", Size))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("multiprocessor_threads", c_int),
        ("block_threads", c_int),
        ("block_shared_bytes", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


@functools.cache
def npp() -> ctypes.CDLL:
    return ctypes.CDLL(f"libnppig.so.{str(torch.version.cuda).split('.')[0]}")


def npp_peers(problem: Problem, device: torch.device) -> list[Peer]:
    """One peer, or none where NPP has no such function."""
    channels = int(problem["c"])
    interleaved = channels == 1 or (problem["layout"] == "nhwc" and channels in (3, 4))
    kind = {"f32": "32f", "f16": "16f"}.get(problem["dtype"])
    unsupported = kind is None or problem["align_corners"] == "true" or (kind, problem["mode"]) == ("16f", "lanczos3")
    if problem["n"] != "1" or not interleaved or unsupported:
        return []
    card = torch.cuda.get_device_properties(device)
    limits = card.multi_processor_count, card.max_threads_per_multi_processor, 1024, card.shared_memory_per_block

    def image(tensor: torch.Tensor) -> tuple[c_void_p, int, Size, Rectangle]:
        size = Size(tensor.shape[3], tensor.shape[2])
        return c_void_p(tensor.data_ptr()), size.width * channels * tensor.itemsize, size, Rectangle(0, 0, size)

    def run(source: torch.Tensor) -> torch.Tensor:
        resize = getattr(npp(), f"nppiResize_{kind}_C{channels}R_Ctx")
        output = problem.empty((1, channels, *problem.pair("out")), device)
        context = StreamContext(current_stream(device), device.index, *limits, card.major, card.minor, 1)
        if (status := resize(*image(source), *image(output), MODES[problem["mode"]], context)) < 0:
            raise RuntimeError(f"NPP's resize failed with {status}")
        return output

    return [Peer("npp", run, smooth=True)]
