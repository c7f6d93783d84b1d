"""Fills torch.compile's disk cache on all cores, which is most of the scorecard's time."""

import functools
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch

from .problem import Problem, Suite


def compile_peers(suite: Suite, device: torch.device, problem: Problem) -> None:
    for peer in suite.peers(problem, device):
        if peer.name == "compile":
            peer.run(*(problem.empty(shape, device) for shape in suite.shapes(problem)[0]))


def compile_ahead(suite: Suite, problems: list[Problem], device: torch.device) -> None:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    from torch._inductor.runtime.runtime_utils import cache_dir

    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        list(pool.map(functools.partial(compile_peers, suite, device), problems))
    # The workers shared the GPU while they chose launch shapes, so the peer must choose again, alone.
    for choice in Path(cache_dir()).rglob("*.best_config"):
        choice.unlink()
