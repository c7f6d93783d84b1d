import pytest
import tilesweep
import torch

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def both(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return tilesweep.conv_transpose2d(tilesweep.interpolate(x, scale_factor=2, mode="bilinear"), weight, stride=2)


def tensors(height: int) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.randn(2, 32, height, 8, device="cuda").half(), torch.randn(32, 32, 3, 3, device="cuda").half()


def test_launches_follow_the_current_stream() -> None:
    x, weight = tensors(8)
    expected, late = both(x, weight), torch.zeros_like(x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call, unused-ignore]
        torch.cuda._sleep(100_000_000)  # type: ignore[no-untyped-call, unused-ignore]
        ours = both(late.copy_(x), weight)
    torch.cuda.synchronize()
    assert torch.equal(ours, expected)


def test_a_first_call_can_be_captured_in_a_graph() -> None:
    x, weight = tensors(9)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        ours = both(x, weight)
        with pytest.raises(RuntimeError, match="once beforehand"):
            tilesweep.interpolate(x, scale_factor=2, strategy="autotune")
    x.normal_()
    graph.replay()
    assert torch.equal(ours, both(x, weight))
