import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from ._plan import Plan, Pointers, cached_plan
from ._tensors import is_nhwc, memory_format, needs_operator, pair, word

_NEAREST = ("nearest", "nearest-exact")
_MODES = (*_NEAREST, "bilinear", "bicubic", "lanczos3")


def interpolate(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    *,
    strategy: str = "table",
) -> Tensor:
    """torch.nn.functional.interpolate for tensors with four axes, with the further mode "lanczos3".

    Raises NotImplementedError for what PyTorch allows and tilesweep cannot compute in the same way.
    """
    through_operator = needs_operator(input) or (input.requires_grad and torch.is_grad_enabled())
    shape = input.shape
    if len(shape) != 4:
        raise NotImplementedError(f"the input has {len(shape)} axes; only (N, C, H, W) is supported")
    if antialias:
        raise NotImplementedError("antialias=True is not supported")
    if align_corners is not None and mode in _NEAREST:
        raise ValueError(f"align_corners cannot be set with mode={mode}")

    scales = None
    if size is not None and scale_factor is None:
        if recompute_scale_factor:
            raise ValueError("recompute_scale_factor cannot be set with size")
        extent = pair("size", size)
    elif size is None and scale_factor is not None:
        factors = pair("scale_factor", scale_factor)
        extent = math.floor(shape[2] * factors[0]), math.floor(shape[3] * factors[1])
        if not recompute_scale_factor and not align_corners:
            scales = float(factors[0]), float(factors[1])
    else:
        raise ValueError("give either size or scale_factor")

    # PyTorch's autocast runs these in float32 on a GPU, and leaves them alone on a CPU.
    if torch.is_autocast_enabled("cuda") and input.is_cuda and input.dtype in (torch.float16, torch.bfloat16):
        input = input.float()
    run = _operator if through_operator else _resize
    output: Tensor = run(input, extent, scales, mode, bool(align_corners), is_nhwc(input), False, strategy)
    return output


def _require_same_coordinates(mode: str, source: int, target: int, scale: float | None) -> None:
    """tilesweep's coordinates are exact fractions of the two extents. PyTorch's are not always."""
    if scale is not None and not math.isclose(source * scale, target, rel_tol=1e-12):
        raise NotImplementedError(
            f"scale_factor={scale} does not take {source} pixels to a whole number, so PyTorch would place its "
            "samples by the factor and tilesweep by the sizes; give size, or recompute_scale_factor=True"
        )
    if mode in _NEAREST:
        half = int(mode == "nearest-exact")
        twice = 2 * torch.arange(target, device="cpu") + half
        source32, target32, scaled32 = torch.tensor(
            [source, target, 1 / (scale or 1)], dtype=torch.float32, device="cpu"
        )
        step = source32 / target32 if scale is None else scaled32
        rounded = (twice.float() / 2 * step).long().clamp(max=source - 1)
        if not torch.equal(rounded, twice * source // (2 * target)):
            raise NotImplementedError(
                f"mode={mode} from {source} to {target} pixels is not supported: PyTorch's float32 rounding picks "
                "other pixels there than exact arithmetic does; use torch.nn.functional.interpolate for this size"
            )


@cache
def _plan(
    shape: torch.Size,
    dtype: torch.dtype,
    device: torch.device,
    extent: tuple[int, int],
    scales: tuple[float, float] | None,
    mode: str,
    align_corners: bool,
    nhwc: bool,
    adjoint: bool,
    strategy: str,
) -> Plan:
    if mode not in _MODES:
        raise NotImplementedError(f"mode={mode} is not supported; {', '.join(_MODES)} are")
    n, c, h, w = shape
    source, target = (extent, (h, w)) if adjoint else ((h, w), extent)
    problem = "resize_backward" if adjoint else "resize"
    problem += word("n", n) + word("c", c) + word("in", *source) + word("out", *target)
    problem += f" mode={mode.replace('-', '_')} align_corners={align_corners}"
    plan = cached_plan(problem, dtype, device, nhwc, strategy)
    if not adjoint:
        for axis in 0, 1:
            _require_same_coordinates(mode, source[axis], target[axis], scales[axis] if scales else None)
    return plan


def _resize(
    input: Tensor,
    extent: Sequence[int],
    scales: Sequence[float] | None,
    mode: str,
    align_corners: bool,
    nhwc: bool,
    adjoint: bool,
    strategy: str,
) -> Tensor:
    """Writes `extent`. `scales` are the factors that PyTorch would take its coordinates from."""
    how = tuple(extent), scales and tuple(scales), mode, align_corners, nhwc, adjoint, strategy
    plan = _plan(input.shape, input.dtype, input.device, *how)
    input = input.contiguous(memory_format=memory_format(nhwc))
    return plan.launch(input, Pointers(input.data_ptr()))


def _fake(input: Tensor, extent: Sequence[int], *how: Any) -> Tensor:
    _scales, _mode, _align_corners, nhwc, _adjoint, _strategy = how
    shape = *input.shape[:2], *extent
    return torch.empty(shape, dtype=input.dtype, device=input.device, memory_format=memory_format(nhwc))


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    input, _extent, _scales, *ctx.how = inputs
    ctx.extent = input.shape[2:]


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    """A resize is linear, so it and its adjoint are each other's backward."""
    mode, align_corners, nhwc, adjoint, strategy = ctx.how
    return _operator(gradient, ctx.extent, None, mode, align_corners, nhwc, not adjoint, strategy), *[None] * 7


_operator = torch.library.custom_op("tilesweep::resize", _resize, mutates_args=())
_operator.register_fake(_fake)
_operator.register_autograd(_backward, setup_context=_remember)
