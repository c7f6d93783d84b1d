import pytest
import torch


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test that takes `device` runs on the CPU and on every GPU."""
    if "device" in metafunc.fixturenames:
        metafunc.parametrize("device", ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))])


def pytest_runtest_setup() -> None:
    torch.manual_seed(1)
