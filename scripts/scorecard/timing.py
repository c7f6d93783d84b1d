"""The one timing method: launches walk through buffers that span several times the last-level cache."""

import itertools
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch

from .problem import Problem

CPU_SPAN_BYTES = 256 << 20
MOST_BUFFER_SETS = 512
SAMPLES = 5
SAMPLE_US = 1000
# A walk that takes this long is its own average.
LONG_WALK_US = 20_000


@dataclass(frozen=True)
class Ring:
    """How many buffers launches take in turn. A kernel can ask the cache to keep its input before its output, as
    torch.compile's do, so the inputs must overflow the cache by themselves."""

    inputs: int
    outputs: int

    @staticmethod
    def of(problem: Problem, device: torch.device) -> "Ring":
        on_gpu = device.type == "cuda"
        span = 4 * torch.cuda.get_device_properties(device).L2_cache_size if on_gpu else CPU_SPAN_BYTES

        def spanning(size: int) -> int:
            return min(max(math.ceil(span / size), 2), MOST_BUFFER_SETS)

        outputs = spanning(problem.read_bytes + problem.written_bytes)
        return Ring(math.ceil(spanning(problem.read_bytes) / outputs) * outputs if on_gpu else outputs, outputs)


def time_us(launch: Callable[[int], torch.Tensor], ring: Ring, device: torch.device) -> float:
    """The median time of `launch(input_index)`."""
    sets = ring.inputs
    # A peer allocates its output. Holding each one makes its outputs rotate as ours do.
    outputs: dict[int, torch.Tensor] = {}

    def walk(rounds: int) -> None:
        for index in list(range(sets)) * rounds:
            outputs[index % ring.outputs] = launch(index)

    if device.type == "cpu":
        stamps = []
        for _ in range(SAMPLES + 2):
            walk(1)
            stamps.append(time.perf_counter())
        return statistics.median(b - a for a, b in itertools.pairwise(stamps[1:])) * 1e6 / sets

    def capture(rounds: int) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin()
        walk(rounds)
        graph.capture_end()
        outputs.clear()
        return graph

    launch(0)
    (estimate,) = replay_us(capture(1), 1)
    if estimate > LONG_WALK_US:
        return estimate / sets
    # Enough launches that the start of a graph does not count.
    rounds = math.ceil(SAMPLE_US / estimate)
    return statistics.median(replay_us(capture(rounds), SAMPLES)) / (sets * rounds)


def replay_us(graph: torch.cuda.CUDAGraph, samples: int) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(samples + 1)]
    for event in events:
        graph.replay()
        event.record()
    torch.cuda.synchronize()
    return [a.elapsed_time(b) * 1e3 for a, b in itertools.pairwise(events)]
