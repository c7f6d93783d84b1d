"""The one timing method: launches walk through buffers that span several times the last-level cache."""

import itertools
import math
import statistics
import time
from collections.abc import Callable

import torch

from .problem import Problem

CPU_SPAN_BYTES = 256 << 20
MOST_BUFFER_SETS = 512
SAMPLES = 5
SAMPLE_US = 1000


def buffer_sets(problem: Problem, device: torch.device) -> int:
    span = 4 * torch.cuda.get_device_properties(device).L2_cache_size if device.type == "cuda" else CPU_SPAN_BYTES
    return min(max(math.ceil(span / (problem.read_bytes + problem.written_bytes)), 2), MOST_BUFFER_SETS)


def time_us(launch: Callable[[int], torch.Tensor], sets: int, device: torch.device) -> float:
    """The median time of `launch(buffer_set)`."""
    # A peer allocates its output. Holding each one makes its outputs rotate as ours do.
    outputs: dict[int, torch.Tensor] = {}

    def walk(rounds: int) -> None:
        for index in list(range(sets)) * rounds:
            outputs[index] = launch(index)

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
