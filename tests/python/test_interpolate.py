import itertools
import random
from typing import Any

import pytest
import tilesweep
import torch
import torch.nn.functional as F
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

LAYOUTS = torch.contiguous_format, torch.channels_last
FILTERS: list[dict[str, Any]] = [
    {"mode": "nearest"},
    {"mode": "nearest-exact"},
    *({"mode": mode, "align_corners": align} for mode in ("bilinear", "bicubic") for align in (None, True)),
]
SIZES: list[dict[str, Any]] = [
    {"size": (9, 25)},
    {"size": 7},
    {"scale_factor": 2},
    {"scale_factor": [0.5, 1.5]},
    {"scale_factor": 1.3, "recompute_scale_factor": True},
]


def doubled(x: torch.Tensor) -> torch.Tensor:
    return tilesweep.interpolate(x, scale_factor=2, mode="bilinear")


def expected_doubled(x: torch.Tensor) -> torch.Tensor:
    return F.interpolate(x, scale_factor=2, mode="bilinear")


def test_values_strides_and_gradients_are_pytorchs(device: str) -> None:
    for how, size, layout in itertools.product(FILTERS, SIZES, LAYOUTS):
        x = torch.randn(2, 3, 12, 10, device=device).contiguous(memory_format=layout).requires_grad_()
        ours, theirs = tilesweep.interpolate(x, **how, **size), F.interpolate(x, **how, **size)
        assert_close(ours, theirs, atol=2e-5, rtol=0)
        assert ours.is_contiguous(memory_format=layout)
        assert torch.equal(tilesweep.interpolate(x.detach(), **how, **size), ours)
        gradient = torch.randn(ours.shape, device=device)
        expected = torch.autograd.grad(theirs, x, gradient)
        assert_close(torch.autograd.grad(ours, x, gradient), expected, atol=1e-4, rtol=0)


def test_half_types_are_rounded_once(device: str) -> None:
    for dtype in torch.float16, torch.bfloat16:
        x = torch.randn(1, 8, 6, 6, device=device, dtype=dtype)
        assert_close(doubled(x), expected_doubled(x.float()).to(dtype))


def test_views_are_read_rightly(device: str) -> None:
    x = torch.randn(3, 4, 12, 10, device=device)
    cropped = x.contiguous(memory_format=torch.channels_last)[:, 1:, 2:, :-1]
    misaligned = x.flatten()[1:121].view(1, 1, 12, 10)
    for view in x[:, :, ::2], x.transpose(2, 3), x[:1].expand(5, -1, -1, -1), x[:, :, :1, :1], cropped, misaligned:
        assert_close(doubled(view), expected_doubled(view))


def test_a_fractional_product_is_refused_unless_pytorch_ignores_the_factor() -> None:
    x = torch.randn(1, 1, 9, 9)
    tilesweep.interpolate(x, size=4, mode="bilinear")
    with pytest.raises(NotImplementedError, match="recompute_scale_factor=True"):
        tilesweep.interpolate(x, scale_factor=0.5, mode="bilinear")
    how: dict[str, Any] = {"scale_factor": 0.5, "mode": "bilinear", "align_corners": True}
    assert_close(tilesweep.interpolate(x, **how), F.interpolate(x, **how))
    assert 50 * 1.1 != 55
    assert tilesweep.interpolate(torch.ones(1, 1, 50, 50), scale_factor=1.1, mode="bilinear").shape[2:] == (55, 55)


def test_nearest_is_refused_exactly_where_pytorch_rounds_to_another_pixel(device: str) -> None:
    generator = random.Random(1)
    extents = [(500, 480), *((generator.randint(1, 300), generator.randint(1, 300)) for _ in range(150))]
    refused = 0
    for (source, target), half in itertools.product(extents, (0, 1)):
        x = torch.arange(float(source), device=device).view(1, 1, 1, -1)
        how: dict[str, Any] = {"size": (1, target), "mode": "nearest-exact" if half else "nearest"}
        theirs = F.interpolate(x, **how)
        try:
            assert torch.equal(tilesweep.interpolate(x, **how), theirs)
        except NotImplementedError:
            refused += 1
            assert theirs.flatten().tolist() != [(2 * o + half) * source // (2 * target) for o in range(target)]
    assert refused > 0


def test_lanczos3_has_first_and_second_derivatives(device: str) -> None:
    x = torch.randn(1, 2, 7, 8, device=device, requires_grad=True)
    y = tilesweep.interpolate(x, (11, 5), mode="lanczos3")
    gradient = torch.randn_like(y, requires_grad=True)
    (back,) = torch.autograd.grad(y, x, gradient, create_graph=True)
    assert_close((back * x).sum(), (y * gradient).sum(), atol=1e-4, rtol=0)
    assert torch.equal(torch.autograd.grad(back, gradient, x)[0], y)


def test_what_is_unsupported_or_wrong_raises() -> None:
    x = torch.randn(1, 2, 4, 4)
    cases: list[tuple[type[Exception], str, dict[str, Any]]] = [
        (NotImplementedError, "antialias", {"mode": "bilinear", "antialias": True}),
        (NotImplementedError, "mode=area", {"mode": "area"}),
        (NotImplementedError, "3 axes", {"input": x[0]}),
        (NotImplementedError, "float64", {"input": x.double()}),
        (NotImplementedError, "on meta", {"input": x.to("meta")}),
        (ValueError, "n=0", {"input": x[:0]}),
        (ValueError, "align_corners", {"align_corners": False}),
        (ValueError, "either size or", {"scale_factor": 2}),
        (ValueError, "either size or", {"size": None}),
        (ValueError, "recompute", {"recompute_scale_factor": True}),
        (ValueError, "one number, or two", {"size": (1, 2, 3)}),
        (ValueError, "out=0x0", {"size": 0}),
        (TypeError, "integers", {"size": 2.5}),
        (ValueError, "unknown strategy", {"strategy": "fastest"}),
    ]
    for error, message, change in cases:
        with pytest.raises(error, match=message):
            tilesweep.interpolate(**{"input": x, "size": 8, **change})
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward-mode"):
        doubled(forward_ad.make_dual(x, x))  # type: ignore[no-untyped-call, unused-ignore]


def test_autocast_gives_pytorchs_type(device: str) -> None:
    x = torch.randn(1, 2, 4, 4, device=device, dtype=torch.bfloat16)
    with torch.autocast(x.device.type, torch.bfloat16):
        assert doubled(x).dtype == expected_doubled(x).dtype


def test_tracers_and_vmap_see_the_call() -> None:
    x, other = torch.randn(2, 1, 2, 4, 4)
    assert_close(make_fx(doubled)(x)(other), expected_doubled(other))
    assert_close(torch.vmap(doubled)(torch.stack([x, other]))[1], expected_doubled(other))
    with pytest.raises(NotImplementedError, match="jit.trace"):
        torch.jit.trace(doubled, x)  # type: ignore[no-untyped-call, unused-ignore]


def test_it_compiles_once_for_all_sizes_with_its_gradient(device: str) -> None:
    torch.compiler.reset()
    compiled = torch.compile(lambda x: doubled(x + 1) * 3, fullgraph=True, dynamic=True)
    with torch._dynamo.config.patch(error_on_recompile=True):
        for h, w in (5, 6), (9, 7):
            x = torch.randn(2, 3, h, w, device=device).contiguous(memory_format=torch.channels_last).requires_grad_()
            ours, theirs = compiled(x), expected_doubled(x + 1) * 3
            assert_close(ours, theirs)
            assert_close(torch.autograd.grad(ours.sum(), x), torch.autograd.grad(theirs.sum(), x))


def test_the_operator_keeps_pytorchs_rules(device: str) -> None:
    x = torch.randn(2, 3, 4, 5, device=device, requires_grad=True)
    for nhwc in False, True:
        arguments = x, (6, 7), None, "bicubic", False, nhwc, False, "table"
        torch.library.opcheck(torch.ops.tilesweep.resize.default, arguments)
