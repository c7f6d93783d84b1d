from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from ._plan import Plan, Pointers, cached_plan
from ._tensors import is_nhwc, memory_format, needs_operator, pair, word

_Description = tuple[torch.Size, torch.dtype, torch.device]


def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    output_padding: int | Sequence[int] = 0,
    groups: int = 1,
    dilation: int | Sequence[int] = 1,
    *,
    strategy: str = "table",
) -> Tensor:
    """torch.nn.functional.conv_transpose2d for inference: it raises NotImplementedError where a gradient is wanted."""
    if input.ndim != 4 or weight.ndim != 4:
        raise NotImplementedError(f"the input has {input.ndim} axes and the weight {weight.ndim}; both must have 4")
    if torch.is_grad_enabled() and (
        input.requires_grad or weight.requires_grad or (bias is not None and bias.requires_grad)
    ):
        raise NotImplementedError("conv_transpose2d has no gradient; call it under torch.no_grad() or inference_mode()")
    kind = "cuda" if input.is_cuda else "cpu"
    if torch.is_autocast_enabled(kind):
        input, weight = _autocast(input, kind), _autocast(weight, kind)
        bias = None if bias is None else _autocast(bias, kind)

    run = _operator if needs_operator(input, weight, bias) else _convolve
    output: Tensor = run(
        input,
        weight,
        bias,
        pair("stride", stride),
        pair("padding", padding),
        pair("output_padding", output_padding),
        groups,
        pair("dilation", dilation),
        is_nhwc(input) or is_nhwc(weight),
        strategy,
    )
    return output


def _autocast(tensor: Tensor, kind: str) -> Tensor:
    eligible = tensor.is_floating_point() and tensor.dtype != torch.float64
    return tensor.to(torch.get_autocast_dtype(kind)) if eligible else tensor


@cache
def _plan(
    input: _Description,
    weight: _Description,
    bias: _Description | None,
    stride: tuple[int, int],
    padding: tuple[int, int],
    output_padding: tuple[int, int],
    groups: int,
    dilation: tuple[int, int],
    nhwc: bool,
    strategy: str,
) -> Plan:
    (n, c, h, w), dtype, device = input
    _, group_out_c, *kernel = weight[0]
    out_c = group_out_c * groups
    # The library sees only pointers.
    for name, given, shape in ("weight", weight, (c, group_out_c, *kernel)), ("bias", bias, (out_c,)):
        if given is not None and given != (shape, dtype, device):
            raise ValueError(
                f"the {name} is {list(given[0])} of {given[1]} on {given[2]}; "
                f"it must be {list(shape)} of {dtype} on {device}"
            )
    problem = "conv_transpose2d" + word("n", n) + word("c", c) + word("groups", groups) + word("out_c", out_c)
    problem += word("in", h, w) + word("kernel", *kernel) + word("stride", *stride) + word("padding", *padding)
    problem += word("output_padding", *output_padding) + word("dilation", *dilation) + f" bias={bias is not None}"
    return cached_plan(problem, dtype, device, nhwc, strategy)


def _convolve(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sequence[int],
    padding: Sequence[int],
    output_padding: Sequence[int],
    groups: int,
    dilation: Sequence[int],
    nhwc: bool,
    strategy: str,
) -> Tensor:
    plan = _plan(
        (input.shape, input.dtype, input.device),
        (weight.shape, weight.dtype, weight.device),
        None if bias is None else (bias.shape, bias.dtype, bias.device),
        tuple(stride),
        tuple(padding),
        tuple(output_padding),
        groups,
        tuple(dilation),
        nhwc,
        strategy,
    )
    layout = memory_format(nhwc)
    input, weight = input.contiguous(memory_format=layout), weight.contiguous(memory_format=layout)
    if bias is None:
        return plan.launch(input, Pointers(input.data_ptr(), weight.data_ptr()))
    bias = bias.contiguous()
    return plan.launch(input, Pointers(input.data_ptr(), weight.data_ptr(), bias.data_ptr()))


def _fake(*arguments: Any) -> Tensor:
    *as_pytorch, nhwc, _strategy = arguments
    return torch.empty_like(torch.conv_transpose2d(*as_pytorch), memory_format=memory_format(nhwc))


_operator = torch.library.custom_op("tilesweep::conv_transpose2d", _convolve, mutates_args=())
_operator.register_fake(_fake)
