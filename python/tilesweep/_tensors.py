"""What both functions need to know of PyTorch's arguments and modes."""

from collections.abc import Sequence
from numbers import Integral
from typing import TypeVar

import torch
from torch import Tensor
from torch.autograd import forward_ad

T = TypeVar("T")

_PLAIN = (Tensor, torch.nn.Parameter)


def needs_operator(*tensors: Tensor | None) -> bool:
    """Whether PyTorch must see the call, which it does only through a custom operator. That costs microseconds."""
    if torch.compiler.is_compiling():
        return True
    if forward_ad._current_level >= 0:
        raise NotImplementedError("forward-mode differentiation is not supported")
    if torch._C._is_tracing():
        raise NotImplementedError("torch.jit.trace is not supported; torch.compile and torch.export are")
    for tensor in tensors:
        if tensor is not None and type(tensor) not in _PLAIN:
            return True
    return bool(torch._C._len_torch_dispatch_stack() or torch._C._are_functorch_transforms_active())


def is_nhwc(tensor: Tensor) -> bool:
    return bool(tensor.stride(1) == 1 and not tensor.is_contiguous())


def memory_format(nhwc: bool) -> torch.memory_format:
    return torch.channels_last if nhwc else torch.contiguous_format


def pair(name: str, value: T | Sequence[T]) -> tuple[T, T]:
    if not isinstance(value, (tuple, list)):
        return value, value  # type: ignore[return-value]
    if len(value) != 2:
        raise ValueError(f"{name}={value} is not allowed: give one number, or two for the height and the width")
    return value[0], value[1]


def word(key: str, *numbers: int) -> str:
    """A word of the problem's text form."""
    if not all(isinstance(number, Integral) for number in numbers):
        raise TypeError(f"{key} must be made of integers, not of {numbers}")
    return f" {key}=" + "x".join(str(int(number)) for number in numbers)
