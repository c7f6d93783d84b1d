"""The C API, on PyTorch's tensors and current stream."""

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_int64, c_size_t, c_void_p
from functools import cache
from importlib.resources import files

import torch
from torch import Tensor

_api = ctypes.CDLL(str(files("tilesweep") / "libtilesweep.so"))
_api.tilesweep_last_error.restype = c_char_p
_api.tilesweep_plan_workspace_bytes.restype = c_size_t
_launch = _api.tilesweep_plan_launch
_launch.argtypes = [c_void_p] * 5

_DTYPES = {torch.float32: "f32", torch.float16: "f16", torch.bfloat16: "bf16"}


def _failure(status: int) -> Exception:
    return (ValueError if status == 2 else RuntimeError)(_api.tilesweep_last_error().decode(errors="replace"))


class Plan:
    """It is never destroyed, because a captured graph may launch its kernels at any later time."""

    def __init__(self, problem: str, dtype: torch.dtype, device: torch.device, nhwc: bool, strategy: str) -> None:
        if dtype not in _DTYPES:
            raise NotImplementedError(f"{dtype} is not supported; float32, float16 and bfloat16 are")
        self._stream: Callable[[int], int] | None = None
        if device.type == "cuda":
            self._stream = torch._C._cuda_getCurrentRawStream
            name = f"{'hip' if torch.version.hip else 'cuda'}:{device.index}"
            if strategy.lower() == "autotune" and torch.cuda.is_current_stream_capturing():
                raise RuntimeError("autotuning cannot be captured in a graph; make the same call once beforehand")
        elif device.type == "cpu":
            name = "cpu"
        else:
            raise NotImplementedError(f"tensors on {device} are not supported; those on cpu and cuda are")

        problem += f" dtype={_DTYPES[dtype]} layout={'nhwc' if nhwc else 'nchw'}"
        self._handle = c_void_p()
        shape = (c_int64 * 4)()
        if status := _api.tilesweep_plan_create(
            problem.encode(), strategy.encode(), name.encode(), ctypes.byref(self._handle)
        ) or _api.tilesweep_plan_output_shape(self._handle, shape):
            raise _failure(status)

        self._index = device.index
        self._workspace_bytes = _api.tilesweep_plan_workspace_bytes(self._handle)
        self._shape = _, c, h, w = tuple(shape)
        self._strides = (c * h * w, 1, w * c, c) if nhwc else (c * h * w, h * w, w, 1)

    def launch(self, input: Tensor, pointers: ctypes.Array[c_void_p]) -> Tensor:
        """`pointers` are of dense tensors in the plan's layout, which the caller keeps alive."""
        output = input.new_empty_strided(self._shape, self._strides)
        # One for each launch: PyTorch's allocator reuses it only in the stream's order, and keeps it for a graph.
        workspace = input.new_empty(self._workspace_bytes, dtype=torch.uint8) if self._workspace_bytes else None
        if status := _launch(
            self._handle,
            pointers,
            output.data_ptr(),
            None if workspace is None else workspace.data_ptr(),
            self._stream(self._index) if self._stream else None,
        ):
            raise _failure(status)
        return output


cached_plan = cache(Plan)
Pointers = c_void_p * 3
