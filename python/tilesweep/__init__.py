"""Tuned kernels with the arguments of their namesakes in torch.nn.functional."""

from ._conv_transpose2d import conv_transpose2d
from ._interpolate import interpolate

__all__ = ["conv_transpose2d", "interpolate"]
