"""Problems, and what the scorecard needs to know of an operation."""

import itertools
import json
import random
import subprocess
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch

DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Problem:
    """A problem in canonical spelling, with its cost."""

    text: str
    read_bytes: int
    written_bytes: int

    @staticmethod
    def parse(text: str, build: Path) -> "Problem":
        cost = json.loads(subprocess.check_output([build / "tilesweep", "cost", text, "--json"]))
        return Problem(cost["problem"], cost["read_bytes"], cost["written_bytes"])

    def __getitem__(self, key: str) -> str:
        return dict(word.split("=") for word in self.text.split()[1:])[key]

    def pair(self, key: str) -> tuple[int, int]:
        height, width = self[key].split("x")
        return int(height), int(width)

    def empty(self, shape: Shape, device: torch.device) -> torch.Tensor:
        """A tensor of the problem's type and layout."""
        last = self["layout"] == "nhwc" and len(shape) == 4
        layout = torch.channels_last if last else torch.contiguous_format
        return torch.empty(shape, dtype=DTYPES[self["dtype"]], device=device, memory_format=layout)


@dataclass(frozen=True)
class Peer:
    """`run` takes the inputs and returns a new output."""

    name: str
    run: Callable[..., torch.Tensor]
    # Its filter differs from ours in detail, so the two are compared on a smooth image.
    smooth: bool = False


class Suite(Protocol):
    """One operation's part of the scorecard."""

    def shapes(self, problem: Problem) -> tuple[list[Shape], Shape]:
        """The inputs and the output, in NCHW order."""

    def peers(self, problem: Problem, device: torch.device) -> list[Peer]: ...

    def group(self, problem: Problem) -> str:
        """The row of the summary that the problem counts in."""

    def draw(self, generator: random.Random) -> str:
        """A random problem."""


def read_grid(path: Path) -> list[str]:
    texts = []
    for table in tomllib.loads(path.read_text())["problems"]:
        lists = {key: value if isinstance(value, list) else [value] for key, value in table.items()}
        for operation, *values in itertools.product(lists.pop("op"), *lists.values()):
            words = (f"{key}={str(value).lower()}" for key, value in zip(lists, values, strict=True))
            texts.append(" ".join([operation, *words]))
    return texts


def grid_text(texts: Iterable[str]) -> str:
    def table(operation: str, words: Sequence[str]) -> str:
        keys = "".join('{} = "{}"\n'.format(*word.split("=")) for word in words)
        return f'[[problems]]\nop = "{operation}"\n{keys}'

    return "\n".join(table(text.split()[0], text.split()[1:]) for text in texts)
