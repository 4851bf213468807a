"""Statistics and the table of objects."""
from __future__ import annotations

from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import DeviceChoice, Progress, calling, device_text, public, require
from ._image import Image, image_of
from ._inputs import Spacing

_COUNTS = {"channel", "time", "count", "nan_count", "label", "voxels", "box_x", "box_y", "box_z", "box_width",
           "box_height", "box_depth", "euler", "children"}


def _columns_of(table: _native.Table) -> dict[str, NDArray[Any]]:
    def column(name: str, cells: bytes | list[str]) -> NDArray[Any]:
        if isinstance(cells, list):
            return np.array(cells, str)
        return np.frombuffer(cells).astype(bool if name == "touches_border" else np.int64 if name in _COUNTS else float)

    return {name: column(name, cells) for name, cells in table.items()}


def _companion(first: Image, given: ArrayLike | Image | None) -> _native.Companion:
    if given is None:
        return None
    second = first._companion(given)
    stage = first._stage_of(second)
    return second._opened() if stage is None else stage


@public
def measure(labels: ArrayLike | Image, intensity: ArrayLike | Image | None = None, *,
            columns: str | Sequence[str] = (), children: ArrayLike | Image | None = None,
            mask: ArrayLike | Image | None = None, align: str | None = None, layout: str | None = None,
            spacing: Spacing = None, unit: str | None = None, content: str | None = None, device: DeviceChoice = None,
            progress: Progress | None = None) -> dict[str, NDArray[Any]]:
    """A row for each label, or for each face-connected part of a mask, as a dict of the command line's columns.

    Parameters
    ----------
    intensity
        Where min, max and mean are taken. For an Image that steps have segmented, their input by default. An
        Image also gives its spacing and place to labels that are a bare array.
    columns
        Further ones, such as ["median", "surface", "feret"], or "all".
    children
        Objects to count within each.
    mask
        Only where it is not zero do voxels count.
    align
        "index" or "space", for every second image.
    layout, spacing, unit, content
        Describe an array, as for `Image`.
    """
    require(isinstance(columns, str) or isinstance(columns, Sequence) and all(isinstance(c, str) for c in columns),
            "columns", columns, '"all" or a list of names')
    require(align is None or isinstance(align, str), "align", align, '"index" or "space"')
    first = image_of(labels, layout=layout, spacing=spacing, unit=unit, content=content)
    bare = first is not labels and spacing is None and unit is None
    if bare and isinstance(intensity, Image) and first._lengths[2:] == intensity._lengths[2:]:
        first = Image(labels, layout=first.layout, content=content, like=intensity)
    others = [_companion(first, other) for other in (intensity, mask, children)]
    names = columns if isinstance(columns, str) else ",".join(columns)
    with calling(device_text(device) or first._device, progress) as call:
        return _columns_of(first._opened().objects(call, others[0], others[1], others[2], names, align))


@public
def stats(image: ArrayLike | Image, mask: ArrayLike | Image | None = None, *, align: str | None = None,
          layout: str | None = None, device: DeviceChoice = None, progress: Progress | None = None) -> dict[str, Any]:
    """The min, max, mean, std (the population's), count and nan_count, and the first extremes' min_at and max_at.

    NaN is skipped, and so is whatever `mask` is zero at. If nothing counts, all but the counts are None. With several
    channels or time points each value is a list, in the order of the further keys `channel` and `time`.
    """
    require(align is None or isinstance(align, str), "align", align, '"index" or "space"')
    first = image_of(image, layout=layout)
    within = _companion(first, mask)
    with calling(device_text(device) or first._device, progress) as call:
        table = _columns_of(first._opened().statistics(call, within, align))
    value = float if first.dtype.kind == "f" else int

    def row(index: int) -> dict[str, Any]:
        found: dict[str, Any] = dict.fromkeys(["min", "max", "mean", "std", "min_at", "max_at"])
        if table["count"][index]:
            found.update({name: float(table[name][index]) for name in ("mean", "std")})
            for name in "min", "max":
                found[name] = value(table[name][index])
                found[name + "_at"] = first._spatial([int(table[f"{name}_{axis}"][index]) for axis in "xyz"])
        counts = ["count", "nan_count"] + ["channel", "time"] * (len(table["count"]) > 1)
        return found | {name: int(table[name][index]) for name in counts}

    rows = [row(index) for index in range(len(table["count"]))]
    return rows[0] if len(rows) == 1 else {name: [each[name] for each in rows] for name in rows[0]}
