"""Exact filters and measurements for 2D images and 3D volumes, on a GPU or the CPU.

There is a function for each operation, such as `voxlens.open(array, radius=3)`. `run` applies several steps or a
recipe. `read` gives a lazy `Image`, which `write` saves. `measure` and `stats` give numbers; `view` opens the window.

Shapes, spacings and tuples are in NumPy's order, (z, y, x). The text of a step keeps x, y, z.
"""
from . import _native, _operations
from ._calls import ArgumentError, Device, Error, VoxlensWarning, devices, set_device
from ._files import read, write
from ._image import Image
from ._measuring import measure, stats
from ._operations import *  # noqa: F401,F403
from ._steps import run
from ._window import view

__version__ = _native.version
__all__ = ["ArgumentError", "Device", "Error", "Image", "VoxlensWarning", "devices", "measure", "read", "run",
           "set_device", "stats", "view", "write"]
__all__ += _operations.__all__
