"""Steps on arrays, and Python's values as the text of a step's parameters."""
from __future__ import annotations

import numbers
import os
import re
from typing import Any, Mapping, Sequence, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import ArgumentError, DeviceChoice, Progress, public, require, warn
from ._image import Image, Recipe, image_of
from ._inputs import Spacing, along_xyz, spatial_axes

Length = float | str | Sequence[float] | Sequence[str]
Second = ArrayLike | Image | os.PathLike[str]


def _scalar_text(value: object) -> str | None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, np.dtype) or isinstance(value, type) and issubclass(value, np.number):
        return np.dtype(value).name
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    return os.fspath(value) if isinstance(value, (str, os.PathLike)) else "" if value is None else None


def _name_for(image: Image, taken: Mapping[str, Image]) -> str:
    """As the record will have it: a plain file by its path, so that the recipe can be replayed."""
    path = image._plain_file()
    return path if path and taken.get(path, image) is image else f"array {len(taken) + 1}"


def _text_of(name: str, kind: str, value: Any, first: Image, images: dict[str, Image]) -> str:
    """Adds to `images` what the text names."""
    text = _scalar_text(value)
    if kind in ("grid", "operand"):
        if isinstance(value, os.PathLike):
            return str(os.path.abspath(value))
        if isinstance(value, str):
            return value
        require(text is None, name, value, "an array, an Image or a path")
        stage = first._stage_of(value) if kind == "operand" and isinstance(value, Image) else None
        if stage is not None:
            return f"step{stage}" if stage else "input"
        # A kernel's axes are the image's last in space, as in NumPy's broadcasting.
        axes, dimensions = spatial_axes(first.layout), np.ndim(value) if kind == "grid" else 0
        layout = axes[len(axes) - dimensions:] if 0 < dimensions <= len(axes) else None
        second = first._companion(value) if kind == "operand" or isinstance(value, Image) else Image(
            value, layout=layout)
        known = _name_for(second, {**first._images, **images})
        images[known] = second
        return known
    if kind == "length" and isinstance(value, (list, tuple, np.ndarray)) and text is None:
        sides = [_scalar_text(side) or "" for side in value]
        units = {re.sub(r".*[\d.]", "", side) for side in sides}
        require(all(sides) and len(units) == 1, name, value, 'lengths such as 5 or "1.5mm", all in one unit')
        return "x".join(_scalar_text(side) or "" for side in along_xyz(name, list(value), first.layout))
    if kind == "names" and isinstance(value, (list, tuple)):
        return "|".join(str(item).replace("%", "%25").replace("|", "%7c") for item in value)
    require(not hasattr(value, "ndim") or text is not None, name, getattr(value, "shape", None),
            "no array; a second image is with_=, and help lists the rest")
    return repr(value) if text is None else text


def operate(operation: str, given: ArrayLike | Image, settings: Sequence[tuple[str, str, Any, Any]],
            device: DeviceChoice, progress: Progress | None, **description: Any) -> Any:
    """One operation's function. Each setting is a parameter's name, kind, default and value."""
    first = image_of(given, **description)
    values = {name: value for name, _, _, value in settings}
    if "with" in values and values["with"] is None and values.get("number") is None and not first._step_names:
        raise ArgumentError(f"{operation} needs a second image: with_=" + " or number=" * ("number" in values))
    side = np.ravel(np.asarray(values.get("spacing"), dtype=object))[0]
    if isinstance(side, numbers.Real) and (first.unit or set(first.spacing) != {1}):
        warn(f'spacing counts the image\'s voxels; for a length write "{side}{first.unit or "mm"}", and for voxels '
             f'without this warning "{side}"')
    images: dict[str, Image] = {}
    texts = [(name, os.fsencode(_text_of(name, kind, value, first, images)))
             for name, kind, default, value in settings if _scalar_text(value) != _scalar_text(default)]
    return _delivered(first._with_steps([(operation, texts)], images, device), given, progress)


def _delivered(result: Image, given: ArrayLike | Image, progress: Progress | None) -> NDArray[Any] | Image:
    lazy = isinstance(given, Image)
    require(progress is None or not lazy, "progress", progress,
            "None for an Image, which stays lazy; give it to the result's compute or to voxlens.write")
    return result if lazy else result._computed_once(progress)


@overload
def run(image: Image, *steps: str, recipe: Recipe | None = ...,  # type: ignore[misc]
        images: Mapping[str, ArrayLike | Image] = ..., align: str | None = ...,
        device: DeviceChoice = ...) -> Image: ...


@overload
def run(image: ArrayLike, *steps: str, recipe: Recipe | None = ..., images: Mapping[str, ArrayLike | Image] = ...,
        align: str | None = ..., layout: str | None = ..., spacing: Spacing = ..., unit: str | None = ...,
        content: str | None = ..., device: DeviceChoice = ..., progress: Progress | None = ...) -> NDArray[Any]: ...


@public
def run(image: ArrayLike | Image, *steps: str, recipe: Recipe | None = None,
        images: Mapping[str, ArrayLike | Image] = {}, align: str | None = None, layout: str | None = None,
        spacing: Spacing = None, unit: str | None = None, content: str | None = None, device: DeviceChoice = None,
        progress: Progress | None = None) -> NDArray[Any] | Image:
    """Applies a recipe, steps or both, without leaving the device in between. An Image gives an Image.

    Parameters
    ----------
    *steps, recipe, images, align
        As for `Image.apply`.
    layout, spacing, unit, content
        Describe an array, as for `Image`.
    device, progress
        Where to compute, and a function that hears the fraction that is done.
    """
    first = image_of(image, layout=layout, spacing=spacing, unit=unit, content=content)
    return _delivered(first.apply(*steps, recipe=recipe, images=images, align=align, device=device), image, progress)
