"""One problem: check that every peer agrees with the library, and time them all."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

import torch

from .library import Plan, Stream
from .problem import Peer, Problem, Suite
from .timing import Ring, time_us


@dataclass
class Result:
    problem: str
    group: str
    plan: str
    time_us: float
    stream_us: float | None
    peers_us: dict[str, float]
    faults: list[str]


def agrees(peer: Peer, plan: Plan, inputs: list[torch.Tensor], output: torch.Tensor) -> bool:
    """Whether the two compute the same function. Peers round coordinates and sums more coarsely than we
    do, so this is a loose test; the sweep and the test suite hold the library to its tolerance."""
    if peer.smooth:
        n, c, height, width = inputs[0].shape
        coarse = torch.randn(n, c, height // 64 + 1, width // 64 + 1, device=output.device)
        smooth = torch.nn.functional.interpolate(coarse, (height, width), mode="bilinear")
        inputs = [torch.empty_like(inputs[0]).copy_(smooth)]
    ours = plan.launch(inputs, output.fill_(torch.nan)).float()
    far = (peer.run(*inputs).float() - ours).abs() > 0.03 * ours.abs().max()
    return bool(ours.isfinite().all() and far.float().mean() < 0.05)


@functools.cache
def stream_us(stream: Stream, read_bytes: int, written_bytes: int, ring: Ring) -> float:
    def buffers(size: int, count: int) -> list[torch.Tensor]:
        return [torch.randn(size // 4, device=stream.device) for _ in range(count)]

    sources, targets = buffers(read_bytes, ring.inputs), buffers(written_bytes, ring.outputs)

    def launch(variant: int, index: int) -> torch.Tensor:
        return stream.launch(variant, sources[index], targets[index % ring.outputs])

    return min(time_us(functools.partial(launch, variant), ring, stream.device) for variant in stream.variants)


def run_case(suite: Suite, problem: Problem, plan: Plan, stream: Stream | None, skipped: Collection[str]) -> Result:
    device = plan.device
    ring = Ring.of(problem, device)
    input_shapes, output_shape = suite.shapes(problem)
    inputs = [[problem.empty(shape, device).normal_() for shape in input_shapes] for _ in range(ring.inputs)]
    outputs = [problem.empty(output_shape, device) for _ in range(ring.outputs)]
    peers, faults = [], []
    for peer in suite.peers(problem, device):
        if peer.name in skipped:
            continue
        try:
            if not agrees(peer, plan, inputs[0], outputs[0]):
                faults.append(f"{peer.name} disagrees")
            peers.append(peer)
        except (RuntimeError, OSError, AttributeError) as error:
            faults.append(f"{peer.name} failed ({error})")

    def peer_us(peer: Peer) -> float:
        return time_us(lambda index: peer.run(*inputs[index]), ring, device)

    return Result(
        problem.text,
        suite.group(problem),
        plan.description,
        time_us(lambda index: plan.launch(inputs[index], outputs[index % ring.outputs]), ring, device),
        stream_us(stream, problem.read_bytes, problem.written_bytes, ring) if stream else None,
        {peer.name: peer_us(peer) for peer in peers},
        faults,
    )
