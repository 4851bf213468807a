"""Where an image's voxels come from: an array or a file. Both can be pickled, and opened again in another process."""
import math
import numbers
import os
from dataclasses import dataclass, field, replace
from typing import Any, Sequence, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import ArgumentError, Error, require, warn

AXES = "tczyx"
TYPES = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64")
Value = TypeVar("Value")
Spacing = float | Sequence[float] | None


@dataclass(frozen=True)
class Corrections:
    """What the user says of an image. The spacing is one number, or in the order of the image's axes."""

    spacing: float | tuple[float, ...] | None
    unit: str | None
    time_step: float | None
    content: str | None

    @staticmethod
    def of(spacing: Spacing, unit: str | None, time_step: float | None, content: str | None) -> "Corrections":
        require(unit is None or isinstance(unit, str), "unit", unit, 'text such as "um" or "mm"')
        require(content is None or isinstance(content, str), "content", content, '"intensity", "mask" or "labels"')
        require(time_step is None or _is_positive(time_step), "time_step", time_step, "a number of seconds above 0")
        sides: float | tuple[float, ...] | None = None
        if spacing is not None:
            given = np.asarray(spacing, dtype=object)
            require(given.ndim <= 1 and 1 <= given.size <= 3 and all(map(_is_positive, given.flat)), "spacing", spacing,
                    "a number above 0, or one for each axis in space")
            sides = tuple(map(float, given.flat)) if given.ndim else float(given.item())
        return Corrections(sides, unit, time_step and float(time_step), content)

    def native(self, layout: str) -> _native.Corrections:
        sides = self.spacing
        triple = along_xyz("spacing", sides, layout) if isinstance(sides, tuple) else [sides] * 3 if sides else None
        return _native.Corrections(triple, self.unit, self.time_step, self.content)


def spatial_axes(layout: str) -> str:
    return "".join(axis for axis in layout if axis in "xyz")


def along_xyz(name: str, values: Sequence[Value], layout: str) -> list[Value]:
    """Values for an image's axes in space, as x, y, z. An axis that it lacks gets the last one."""
    axes = spatial_axes(layout)
    require(len(values) == len(axes), name, values, f"one value, or one for each axis in space: ({', '.join(axes)})")
    return [dict(zip(axes, values)).get(axis, values[-1]) for axis in "xyz"]


def _is_positive(value: Any) -> bool:
    return isinstance(value, numbers.Real) and 0 < float(value) < math.inf


def _supported_type(array: NDArray[Any]) -> np.dtype[Any]:
    """The array's own, or for 64-bit integers and float16 the one that a file of them is read as."""
    if array.dtype.name in TYPES + ("bool",):
        return np.dtype(array.dtype.name)
    if array.dtype.name == "float16":
        return np.dtype("float32")
    if array.dtype.name not in ("int64", "uint64"):
        raise ArgumentError(f"the array's type is {array.dtype}, but must be bool, {', '.join(TYPES)}, "
                            "or 64-bit integers or float16, which are converted")
    low, high = int(array.min()), int(array.max())
    for name, least, end in ("int32", -2**31, 2**31), ("uint32", 0, 2**32), ("float64", 1 - 2**53, 2**53):
        if least <= low and high < end:
            return np.dtype(name)
    raise ArgumentError(f"the array's 64-bit integers reach {max(-low, high)}, but must be below 2**53; renumber them")


def _holds_only_0_and_1(array: NDArray[Any]) -> bool:
    """Steps give masks as uint8, and an array has no other way to say that it is one."""
    return array.dtype == bool or array.dtype == "uint8" and array[len(array) // 2].max() <= 1 and array.max() <= 1


def _array_of(given: object) -> NDArray[Any]:
    require(not isinstance(given, (str, bytes, os.PathLike)), "the image", given,
            "an array or an Image, and come first; voxlens.read opens a file")
    if hasattr(given, "filled") and np.any(getattr(given, "mask", False)):
        raise ArgumentError("the array is masked, which would be lost; pass its filled(), or give the mask as mask=")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ArgumentError(f"the image must be an array or an Image: {error}") from None
    if array.size == 0 or not 1 <= array.ndim <= len(AXES):
        raise ArgumentError(f"the {type(given).__name__} has the shape {array.shape}, but an image must not be empty, "
                            "and has 1 to 5 axes: (y, x), (z, y, x), (c, z, y, x) or (t, c, z, y, x)")
    return array


@dataclass(frozen=True, eq=False)
class ArrayInput:
    voxels: NDArray[Any]  # Dense, with the axes t, c, z, y, x.
    layout: str
    corrections: Corrections
    geometry: _native.Geometry | None = None
    channel_names: tuple[str, ...] = ()

    @staticmethod
    def of(given: object, layout: str | None, corrections: Corrections) -> "ArrayInput":
        array = _array_of(given)
        if layout is None:
            layout = AXES[-array.ndim:]
            if array.ndim >= 3 and array.shape[-1] in (3, 4) and min(array.shape[-3:-1]) >= 32:
                warn(f'the shape {array.shape} is taken as ({", ".join(layout)}); if the last axis is colour, say '
                     f'layout="{"tzyxc"[-array.ndim:]}", and if not, layout="{layout}"')
        require(isinstance(layout, str) and len(layout) == len(set(layout.lower()) & set(AXES)) == array.ndim, "layout",
                layout, f'{array.ndim} different letters from t, c, z, y and x, one for each axis, such as "cyx"')
        layout = layout.lower()
        missing = "".join(axis for axis in AXES if axis not in layout)
        ordered = array[(None,) * len(missing)].transpose([(missing + layout).index(axis) for axis in AXES])
        if corrections.content is None and _holds_only_0_and_1(array):
            corrections = replace(corrections, content="mask")
        return ArrayInput(np.require(ordered, _supported_type(array), ("C", "A")), layout, corrections)

    def open(self, call: _native.Call) -> _native.Result:
        voxels = np.require(self.voxels, requirements=("C", "A"))  # Pickling need not have kept that.
        voxels = voxels.view("uint8") if voxels.dtype == bool else voxels
        colour = self.layout.endswith("c") and voxels.shape[1] in (3, 4) and not self.channel_names
        return _native.Result.borrow_array(call, voxels, voxels.shape, voxels.dtype.name, colour,
                                           self.corrections.native(self.layout), self.geometry, self.channel_names)


@dataclass(frozen=True)
class FileInput:
    paths: tuple[str, ...]
    corrections: Corrections = Corrections(None, None, None, None)
    series: str = ""
    axes: str = ""
    channel: int | None = None
    time: int | None = None
    raw: tuple[tuple[int, ...], str, bool, int] | None = None
    stamps: list[tuple[int, int]] = field(default_factory=list, compare=False)

    def require_unchanged(self) -> None:
        """Voxels are read long after the file was opened, and by other processes."""
        try:
            now = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, (self.paths[0], self.paths[-1]))]
        except (OSError, IndexError):  # Opening says what is missing, and what is open stays readable.
            return
        if self.stamps and now != self.stamps:
            raise Error(f"{self.paths[0]} has changed since it was read; read it again")
        self.stamps[:] = now

    def open(self, call: _native.Call) -> _native.Result:
        self.require_unchanged()
        flat = isinstance(self.corrections.spacing, tuple) and len(self.corrections.spacing) < 3
        result = _native.Result.open_file(call, self.paths, self.corrections.native("yx" if flat else "zyx"),
                                          self.series, self.axes, self.channel, self.time, self.raw)
        require(not flat or result.describe()["size"][2] == 1, "spacing", self.corrections.spacing,
                "one value, or one for each axis in space: (z, y, x)")
        return result
