"""NVIDIA's NPP on uint8 images, called through ctypes on CuPy's arrays. Its only border is replicate."""
from __future__ import annotations

import ctypes as c
from dataclasses import replace
from typing import Any

import cupy
import numpy as np

from peers import Prepared

REPLICATE = 2


class Pair(c.Structure):
    """NppiSize and NppiPoint."""
    _fields_ = [("x", c.c_int), ("y", c.c_int)]


class Context(c.Structure):
    """NppStreamContext."""
    _fields_ = [("stream", c.c_void_p), ("device", c.c_int), ("processors", c.c_int), ("processor_threads", c.c_int),
                ("block_threads", c.c_int), ("block_memory", c.c_size_t), ("major", c.c_int), ("minor", c.c_int),
                ("flags", c.c_uint), ("reserved", c.c_int)]


def bind(library: str, name: str, *arguments: Any) -> Any:
    function = getattr(c.CDLL(f"libnppi{library}.so"), f"nppi{name}_C1R_Ctx")
    card = cupy.cuda.runtime.getDeviceProperties(0)
    context = Context(None, 0, *(card[key] for key in ("multiProcessorCount", "maxThreadsPerMultiProcessor",
                                                       "maxThreadsPerBlock", "sharedMemPerBlock", "major", "minor")))

    def run() -> None:
        passed = [c.c_void_p(value.data.ptr) if isinstance(value, cupy.ndarray) else value for value in arguments]
        if status := function(*passed, context):
            raise RuntimeError(f"nppi{name} returned {status}")
        cupy.cuda.runtime.deviceSynchronize()

    return run


def bordered(library: str, name: str, voxels: Any, dtype: str, kernel: Any = None, *more: Any) -> Prepared:
    source, target, size = cupy.asarray(voxels), cupy.empty(voxels.shape, dtype), Pair(*voxels.shape[::-1])
    side = 3 if kernel is None else len(kernel)
    window = [] if kernel is None else [cupy.asarray(kernel), Pair(side, side), Pair(side // 2, side // 2)]
    run = bind(library, name, source, source.strides[0], size, Pair(0, 0), target, target.strides[0], size, *window,
               *more, REPLICATE)
    return Prepared(run, lambda _: target.get(), side // 2)


def erode3x3(voxels: Any) -> Prepared:
    return bordered("m", "Erode3x3Border_8u", voxels, "u1")


def erode(voxels: Any, element: Any) -> Prepared:
    return bordered("m", "ErodeBorder_8u", voxels, "u1", element)


def laplacian5(voxels: Any) -> Prepared:
    """NPP's own Laplace filter has other weights, so it gets OpenCV's as a kernel."""
    term = np.outer([1, 0, -2, 0, 1], [1, 4, 6, 4, 1])
    shifted = bordered("f", "FilterBorder32f_8u16s", voxels, "i2", (term + term.T).astype("f4"))
    # This function does not heed its anchor.
    return Prepared(shifted.run, lambda result: np.roll(shifted.fetch(result), (-2, -2), (0, 1)), 4)


def laplace(voxels: Any) -> Prepared:
    size_5x5 = 201
    return replace(bordered("f", "FilterLaplaceBorder_8u16s", voxels, "i2", None, size_5x5), margin=2)


def correlate(voxels: Any, kernel: Any, divisor: int) -> Prepared:
    return bordered("f", "FilterBorder_8u", voxels, "u1", kernel[::-1, ::-1].astype("i4"), divisor)


def min_max(voxels: Any) -> Prepared:
    source, size, needed = cupy.asarray(voxels), Pair(*voxels.shape[::-1]), c.c_size_t()
    bind("st", "MinMaxGetBufferHostSize_8u", size, c.byref(needed))()
    least, greatest = cupy.empty(1, "u1"), cupy.empty(1, "u1")
    run = bind("st", "MinMax_8u", source, source.strides[0], size, least, greatest, cupy.empty(needed.value, "u1"))
    return Prepared(lambda: (run(), float(least[0]), float(greatest[0]))[1:], list)
