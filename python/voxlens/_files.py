"""Reading and writing, in every format that the command line knows."""
from __future__ import annotations

import os
from typing import Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._calls import DeviceChoice, Progress, calling, device_text, is_count, public, require
from ._image import Image, image_of
from ._inputs import TYPES, Corrections, FileInput, Spacing

Path = str | os.PathLike[str]


def _absolute(path: object) -> str:
    require(isinstance(path, (str, os.PathLike)) and os.fspath(path) != "", "the path", path, "text or a pathlib.Path")
    assert isinstance(path, (str, os.PathLike))
    text = os.path.expanduser(os.fsdecode(path))
    return text if text.startswith("sample:") else os.path.join(os.getcwd(), text)


def _raw_layout(shape: Sequence[int] | None, dtype: DTypeLike, offset: int
                ) -> tuple[tuple[int, ...], str, bool, int] | None:
    if shape is None and dtype is None and offset == 0:
        return None
    require(isinstance(shape, Sequence) and len(shape) in (2, 3) and all(map(is_count, shape)), "raw_shape", shape,
            "(y, x) or (z, y, x)")
    require(is_count(offset, 1 << 46), "raw_offset", offset, "a number of bytes")
    try:
        known = np.dtype(object if dtype is None else dtype)
    except TypeError:
        known = np.dtype(object)
    require(known.name in TYPES, "raw_dtype", dtype, f'one of {", ".join(TYPES)}, or with a byte order as in ">u2"')
    return (*map(int, reversed(shape or ())), 1)[:3], known.name, known.str.startswith(">"), int(offset)


@public
def read(path: Path | Sequence[Path], *, series: str | int | None = None, channel: int | None = None,
         time: int | None = None, spacing: Spacing = None, unit: str | None = None, content: str | None = None,
         time_step: float | None = None, axes: str | None = None, raw_shape: Sequence[int] | None = None,
         raw_dtype: DTypeLike = None, raw_offset: int = 0, progress: Progress | None = None) -> Image:
    """Opens a file as a lazy image. Its axes are those of (t, c, z, y, x) that it has, with red, green and blue last.

    Parameters
    ----------
    path
        A file, a folder, a list of the files of a stack, or a sample such as "sample:cells".
    series
        Chooses among the images of a file that has several. Without it, the error lists them.
    channel, time
        Take only this one, counted from 0.
    spacing, unit, time_step
        Correct the size of a voxel, in the order (z, y, x), its unit, and the seconds between time points.
    content
        "intensity", "mask" or "labels". As labels, a palette gives its indices.
    axes
        What the file's axes beyond y and x are, such as "t" or "zc2".
    raw_shape, raw_dtype, raw_offset
        The layout of a file without a header.
    progress
        Hears the fraction that is done, of a format that has to be decoded whole.
    """
    for name, index in ("channel", channel), ("time", time):
        require(index is None or is_count(index), name, index, "a whole number from 0")
    require(axes is None or isinstance(axes, str), "axes", axes, 'text such as "t" or "zc2"')
    source = FileInput(tuple(map(_absolute, path if isinstance(path, (list, tuple)) else [path])),
                       Corrections.of(spacing, unit, time_step, content), "" if series is None else str(series),
                       axes or "", channel, time, _raw_layout(raw_shape, raw_dtype, raw_offset))
    return Image._of_input(source, progress)


@public
def write(image: ArrayLike | Image, path: Path, *, overwrite: bool = False, scale_to_fit: bool = False,
          layout: str | None = None, spacing: Spacing = None, unit: str | None = None, content: str | None = None,
          like: Image | None = None, device: DeviceChoice = None, progress: Progress | None = None) -> None:
    """Writes in the format that the extension names, block by block, with a record of the steps and their input.

    Parameters
    ----------
    overwrite
        Replace a file that exists.
    scale_to_fit
        Scale values that the format cannot hold.
    layout, spacing, unit, content, like
        Describe an array, as for `Image`.
    """
    lazy = image_of(image, layout=layout, spacing=spacing, unit=unit, content=content, like=like)
    with calling(device_text(device) or lazy._device, progress) as call:
        lazy._opened().write(call, _absolute(path), bool(overwrite), bool(scale_to_fit))
