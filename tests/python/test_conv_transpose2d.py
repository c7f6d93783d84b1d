import itertools
from typing import Any

import pytest
import tilesweep
import torch
import torch.nn.functional as F
from torch.testing import assert_close


def tensors(device: str, groups: int = 1) -> list[torch.Tensor]:
    return [torch.randn(shape, device=device) for shape in ((2, 4, 5, 6), (4, 6 // groups, 3, 2), (6,))]


def test_values_are_pytorchs_in_every_mix_of_layouts(device: str) -> None:
    layouts = torch.contiguous_format, torch.channels_last
    geometries: list[dict[str, Any]] = [
        {},
        {"stride": (2, 3), "padding": [1, 0], "output_padding": (1, 2), "dilation": (1, 2), "groups": 2},
    ]
    for how, input_layout, weight_layout, biased in itertools.product(geometries, layouts, layouts, (False, True)):
        x, w, b = tensors(device, how.get("groups", 1))
        x, w = x.contiguous(memory_format=input_layout), w.contiguous(memory_format=weight_layout)
        ours = tilesweep.conv_transpose2d(x, w, b if biased else None, **how)
        assert_close(ours, F.conv_transpose2d(x.double(), w.double(), b.double() if biased else None, **how).float())
        assert ours.is_contiguous() == (torch.channels_last not in (input_layout, weight_layout))


def test_views_are_read_rightly(device: str) -> None:
    x, w, b = tensors(device)
    x, w, b = x[:, :, 1:], w[:, ::2], b[::2]
    assert_close(tilesweep.conv_transpose2d(x, w, b), F.conv_transpose2d(x.double(), w.double(), b.double()).float())


def test_a_gradient_is_refused_unless_none_is_wanted() -> None:
    for index in range(3):
        x, w, b = given = tensors("cpu")
        given[index].requires_grad_()
        with pytest.raises(NotImplementedError, match="no gradient"):
            tilesweep.conv_transpose2d(x, w, b)
        with torch.no_grad():
            assert_close(tilesweep.conv_transpose2d(x, w, b), F.conv_transpose2d(x, w, b))


def test_tensors_that_disagree_are_refused_even_after_a_good_call() -> None:
    x, w, b = tensors("cpu")
    tilesweep.conv_transpose2d(x, w, b)
    for weight, bias in (w[1:], b), (w.half(), b), (w.to("meta"), b), (w, b[1:]), (w, b.half()):
        with pytest.raises(ValueError, match="it must be"):
            tilesweep.conv_transpose2d(x, weight, bias)
    with pytest.raises(ValueError, match="output_padding=1x1"):
        tilesweep.conv_transpose2d(x, w, b, output_padding=1)


def test_autocast_lowers_the_precision_as_pytorchs_does(device: str) -> None:
    x, w, b = tensors(device)
    with torch.autocast(x.device.type, torch.bfloat16):
        ours = tilesweep.conv_transpose2d(x, w, b)
    x, w, b = (tensor.bfloat16().double() for tensor in (x, w, b))
    assert_close(ours, F.conv_transpose2d(x, w, b).bfloat16())


def test_it_compiles(device: str) -> None:
    x, w, b = tensors(device)
    x = x.contiguous(memory_format=torch.channels_last)
    compiled = torch.compile(tilesweep.conv_transpose2d, fullgraph=True)
    assert torch.equal(compiled(x, w, b, stride=2), tilesweep.conv_transpose2d(x, w, b, stride=2))
