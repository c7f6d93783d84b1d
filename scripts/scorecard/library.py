"""tilesweep's C API and the stream kernel, on PyTorch's tensors."""

import ctypes
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

import torch

from .problem import Problem


def current_stream(device: torch.device) -> c_void_p:
    return c_void_p(torch.cuda.current_stream(device).cuda_stream if device.type == "cuda" else None)


def device_name(device: torch.device) -> bytes:
    return str(device).encode()


class Plan:
    def __init__(self, build: Path, problem: Problem, strategy: str, device: torch.device) -> None:
        self.api = ctypes.CDLL(str(build / "libtilesweep.so"))
        self.api.tilesweep_last_error.restype = c_char_p
        self.api.tilesweep_plan_describe.restype = c_char_p
        self.api.tilesweep_plan_workspace_bytes.restype = c_size_t
        self.device = device
        self.handle = c_void_p()
        texts = problem.text.encode(), strategy.encode(), device_name(device)
        self.check(self.api.tilesweep_plan_create(*texts, ctypes.byref(self.handle)))
        self.description: str = self.api.tilesweep_plan_describe(self.handle).decode()
        workspace_bytes = self.api.tilesweep_plan_workspace_bytes(self.handle)
        self.workspace = torch.empty(workspace_bytes, dtype=torch.uint8, device=device)

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.api.tilesweep_last_error().decode())

    def launch(self, inputs: Sequence[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        pointers = (c_void_p * len(inputs))(*(tensor.data_ptr() for tensor in inputs))
        buffers = c_void_p(output.data_ptr()), c_void_p(self.workspace.data_ptr())
        self.check(self.api.tilesweep_plan_launch(self.handle, pointers, *buffers, current_stream(self.device)))
        return output

    def close(self) -> None:
        self.api.tilesweep_plan_destroy(self.handle)


class Stream:
    """A kernel that only reads and writes the cost model's bytes, in several launch shapes."""

    def __init__(self, build: Path, device: torch.device) -> None:
        self.api = ctypes.CDLL(str(build / "libtilesweep_stream.so"))
        self.api.tilesweep_stream_launch.argtypes = [c_char_p, c_int, c_void_p, c_size_t, c_void_p, c_size_t, c_void_p]
        self.device = device
        self.variants = range(self.api.tilesweep_stream_variants())

    def launch(self, variant: int, source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        buffers = source.data_ptr(), source.nbytes, target.data_ptr(), target.nbytes
        if self.api.tilesweep_stream_launch(device_name(self.device), variant, *buffers, current_stream(self.device)):
            raise RuntimeError("the stream kernel failed")
        return target
