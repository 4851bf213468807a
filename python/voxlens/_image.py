"""The lazy image."""
from __future__ import annotations

import dataclasses
import itertools
import json
import math
import os
import uuid
from typing import Any, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._calls import ArgumentError, DeviceChoice, Progress, calling, device_text, public, require
from ._indexing import Places, runs_of, split_key
from ._inputs import AXES, ArrayInput, Corrections, FileInput, Spacing, spatial_axes

Recipe = str | os.PathLike[str] | Mapping[str, Any]

# A request is read in slabs of this size, so that a large or thinned one is never held twice.
_SLAB_BYTES = 256 << 20


class Image(np.lib.mixins.NDArrayOperatorsMixin):
    """An array or a file with steps that are computed only for the voxels that are asked for.

    Index it as an array, or take all of it with `numpy.asarray`. It cannot be changed, may be used by several threads,
    and can be pickled. `voxlens.read` makes one of a file.

    Parameters
    ----------
    array
        It is not copied if it is contiguous, so leave it unchanged while the image is in use.
    layout
        A letter for each axis, such as "cyx" or "yxc". By default the last letters of "tczyx".
    spacing, unit
        The size of a voxel along each axis in space, in the array's order, and
        "m", "mm", "um", "nm" or "angstrom".
    content
        "intensity", "mask" or "labels". By default bool is a mask, and the rest is judged by its looks.
    time_step
        The seconds from one time point to the next.
    channel_names
        One for each channel.
    like
        An image of the same size, whose place in space this one takes. If they have as many axes, it gives the
        layout, time step and channel names too.
    """

    __module__ = "voxlens"

    @public
    def __init__(self, array: ArrayLike, *, layout: str | None = None, spacing: Spacing = None, unit: str | None = None,
                 content: str | None = None, time_step: float | None = None,
                 channel_names: Sequence[str] | None = None, like: Image | None = None) -> None:
        require(like is None or isinstance(like, Image), "like", like, "an Image")
        if like is None and isinstance(array, Image):
            like = array
            content = content or like.content
        if like is not None and getattr(array, "ndim", None) == like.ndim:
            layout, time_step = layout or like.layout, time_step or like.time_step
        given = ArrayInput.of(array, layout, Corrections.of(spacing, unit, time_step, content))
        if like is not None:
            if given.voxels.shape[2:] != like._lengths[2:]:
                raise ArgumentError(f"like has the lengths {like._lengths[2:]} along (z, y, x), but the array has "
                                    f"{given.voxels.shape[2:]}")
            given = dataclasses.replace(given, geometry=like._opened().geometry())
            if channel_names is None and any(like.channel_names) and given.voxels.shape[1] == len(like.channel_names):
                channel_names = like.channel_names
        if channel_names is not None:
            count = given.voxels.shape[1]
            require(isinstance(channel_names, (list, tuple)) and len(channel_names) == count, "channel_names",
                    channel_names, f"a list of {count} names")
            given = dataclasses.replace(given, channel_names=tuple(map(str, channel_names)))
        with calling() as call:
            self._start(given, given.open(call))

    @staticmethod
    def _of_input(source: ArrayInput | FileInput, progress: Progress | None = None) -> Image:
        with calling(progress=progress) as call:
            return Image.__new__(Image)._start(source, source.open(call))

    def _start(self, source: ArrayInput | FileInput, result: _native.Result, device: str = "",
               images: Mapping[str, Image] = {}, stages: Mapping[str, int] = {}) -> Image:
        self._source = source
        self._result: tuple[int, _native.Result] | None = os.getpid(), result
        self._device = device
        self._images = dict(images)
        self._recipe: str | None = None
        self._token = uuid.uuid4().hex
        self._step_names = result.step_names()
        self._stages = {**stages, self._token: len(self._step_names)}  # Of this image and those it was made from.
        self._info = info = result.describe()
        self._lengths = (info["times"], info["channels"], *info["size"][::-1])
        long = {axis for axis, length in zip(AXES, self._lengths) if length > 1}
        if isinstance(source, FileInput):
            self._layout = "".join(axis for axis in ("tzyxc" if info["colour"] else AXES) if axis in long | {"y", "x"})
        else:
            kept = {axis for axis, length in zip(AXES, source.voxels.shape) if length == 1 or axis in "yx"}
            self._layout = "".join([axis for axis in AXES if axis in long - set(source.layout)] +
                                   [axis for axis in source.layout if axis in long | kept]) or "x"
        was_bool = isinstance(source, ArrayInput) and source.voxels.dtype == bool
        still_mask = (info["content"], info["dtype"]) == ("mask", "uint8") and "convert" not in self._step_names
        self._dtype = np.dtype(bool if was_bool and still_mask else info["dtype"])
        return self

    @property
    def layout(self) -> str:
        """A letter of t, c, z, y and x for each axis."""
        return self._layout

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._lengths[AXES.index(axis)] for axis in self._layout)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._layout)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a voxel along each of the image's axes in space."""
        return self._spatial(self._info["spacing"])

    @property
    def unit(self) -> str:
        """Of the spacing and the affine; empty if there is none."""
        return str(self._info["unit"])

    @property
    def affine(self) -> NDArray[np.float64]:
        """Takes an index (z, y, x, 1) to its position (z, y, x, 1), which grows to the head, the back and the left."""
        matrix = np.eye(4)
        matrix[2::-1, 2::-1] = np.reshape(self._info["direction"], (3, 3)) * self._info["spacing"]
        matrix[2::-1, 3] = self._info["origin"]
        return matrix

    @property
    def content(self) -> str | None:
        """ "intensity", "mask" or "labels"; None where nothing has declared it."""
        return self._info["content"] and str(self._info["content"])

    @property
    def time_step(self) -> float | None:
        """In seconds."""
        return self._info["time_step"] and float(self._info["time_step"])

    @property
    def channel_names(self) -> tuple[str, ...]:
        """One for each channel, empty where it is unknown."""
        return tuple(self._info["channel_names"])

    @property
    def label_names(self) -> dict[int, str]:
        return dict(self._info["label_names"])

    @property
    def recipe(self) -> str:
        """The steps as the JSON of a recipe file."""
        return self._recipe or self._opened().recipe()

    @public
    def apply(self, *steps: str, recipe: Recipe | None = None, images: Mapping[str, ArrayLike | Image] = {},
              align: str | None = None, device: DeviceChoice = None) -> Image:
        """The image after further steps. Nothing is computed yet.

        Parameters
        ----------
        *steps
            As the command line spells them, such as "open:radius=2mm".
        recipe
            Its steps come first: the path of a recipe or of an export that records one, its JSON, or that as a dict.
        images
            Arrays or images that steps name where they would name a file, as "m" in "mask:with=m". Leave such
            an array unchanged while the result is in use.
        align
            "index" or "space", for the second images of these steps.
        device
            Where the result is computed.
        """
        for step in steps:
            require(isinstance(step, str), "a step", step, 'text such as "open:radius=3"; unpack a list with *')
        require(isinstance(images, Mapping) and all(isinstance(name, str) for name in images), "images", images,
                "a dict from names to arrays")
        named = {name: self._companion(image) for name, image in images.items()}
        return self._with_steps([os.fsencode(step) for step in steps], named, device, recipe, align)

    @public
    def compute(self, *, device: DeviceChoice = None, progress: Progress | None = None) -> NDArray[Any]:
        """Every voxel, as `numpy.asarray` gives them. `progress` hears the fraction that is done."""
        return self._block([np.arange(length) for length in self.shape], device, progress)

    def __getitem__(self, key: Any) -> Any:
        places, rest = split_key(key, self.shape)
        return self._block(places)[rest]

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        raise ArgumentError("an Image has no truth value; use numpy.any or numpy.all")

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("an Image is computed, and so cannot be had without a copy")
        return np.asarray(self.compute(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        changed = options.get("out", ()) + (inputs[:1] if method == "at" else ())
        if any(isinstance(target, Image) for target in changed):
            raise ArgumentError("an Image cannot be changed; take numpy.asarray of it first")
        return getattr(ufunc, method)(*(item.compute() if isinstance(item, Image) else item for item in inputs),
                                      **options)

    def __repr__(self) -> str:
        facts = [f"{self.shape} {self._layout}", str(self._dtype), self.content or "",
                 f"spacing {self.spacing} {self.unit}".strip(), f"steps: {len(self._step_names)}"]
        return f"<voxlens.Image {', '.join(filter(None, facts))}>"

    def __dask_tokenize__(self) -> str:
        return self._token

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_result": None, "_recipe": self.recipe}

    def _opened(self) -> _native.Result:
        """The compiled part's twin, made anew after pickling or a fork, whose open files are the parent's."""
        if isinstance(self._source, FileInput):
            self._source.require_unchanged()
        if self._result is None or self._result[0] != os.getpid():
            with calling(self._device, quiet=True) as call:
                images = {os.fsencode(name): image._opened() for name, image in self._images.items()}
                recipe = self._result[1].recipe() if self._result else self._recipe
                self._result = os.getpid(), self._source.open(call).with_steps(call, [], None, recipe, images, None)
        return self._result[1]

    def _spatial(self, triple: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(triple["xyz".index(axis)] for axis in spatial_axes(self._layout))

    def _companion(self, given: ArrayLike | Image) -> Image:
        """A second image. An array has this one's layout, or without channels and time if it has fewer axes."""
        if isinstance(given, Image):
            return given
        layouts = {len(layout): layout for layout in (spatial_axes(self._layout), self._layout)}
        dimensions = getattr(given, "ndim", None)
        require(dimensions in layouts or not {"t", "c"} <= set(self._layout), "the second image's shape",
                getattr(given, "shape", None), f"({', '.join(self._layout)}) or without t and c, or that of an Image")
        return Image(given, layout=layouts.get(dimensions or 0))

    def _plain_file(self) -> str | None:
        """The path of the file that this image is, without steps and read in the usual way."""
        source = self._source
        if isinstance(source, FileInput) and source == FileInput(source.paths[:1]) and not self._step_names:
            return source.paths[0]
        return None

    def _stage_of(self, other: Image) -> int | None:
        """The number of the stage that `other` is, if this image was made from it."""
        return self._stages.get(other._token)

    def _with_steps(self, steps: Sequence[_native.Spelling], images: Mapping[str, Image], device: DeviceChoice,
                    recipe: Recipe | None = None, align: str | None = None) -> Image:
        require(align is None or isinstance(align, str), "align", align, '"auto", "index" or "space"')
        require(recipe is None or isinstance(recipe, (str, os.PathLike, Mapping)), "recipe", recipe,
                "a path, JSON text or a dict")
        for name, image in images.items():
            if self._images.get(name, image) is not image:
                raise ArgumentError(f"an earlier step has another image called {name!r}; choose a new name")
        text = json.dumps(dict(recipe)) if isinstance(recipe, Mapping) else None
        text = recipe if isinstance(recipe, str) and recipe.lstrip().startswith("{") else text
        path = os.fspath(recipe) if isinstance(recipe, (str, os.PathLike)) and text is None else None
        device = device_text(device) or self._device
        opened = {os.fsencode(name): image._opened() for name, image in images.items()}
        with calling(device) as call:
            result = self._opened().with_steps(call, steps, path, text, opened, align)
        return Image.__new__(Image)._start(self._source, result, device, {**self._images, **images}, self._stages)

    def _arranged(self, block: NDArray[Any]) -> NDArray[Any]:
        """A view of a block of (t, c, z, y, x) with this image's axes."""
        if self._dtype == bool:
            block = block.view(bool) if block.max(initial=0) <= 1 else block != 0
        order = [AXES.index(axis) for axis in self._layout]
        return block.squeeze(tuple(set(range(5)) - set(order))).transpose([sorted(order).index(axis) for axis in order])

    def _block(self, places: Sequence[Places], device: DeviceChoice = None, progress: Progress | None = None
               ) -> NDArray[Any]:
        """The voxels at rising `places` along each axis."""
        along = dict(zip(self._layout, places))
        times, channels, planes, rows, columns = (along.get(axis, np.arange(1)) for axis in AXES)
        block = np.empty([len(axis) for axis in (times, channels, planes, rows, columns)], self._info["dtype"])
        if block.size == 0:
            return self._arranged(block)
        height, width = int(rows[-1] - rows[0]) + 1, int(columns[-1] - columns[0]) + 1
        dense = (height, width) == block.shape[3:]
        row_bytes = width * block.itemsize
        runs = runs_of(planes, max(1, _SLAB_BYTES // (height * row_bytes)))
        bands = np.unique(np.searchsorted(rows, np.arange(rows[0], rows[-1] + 1, max(1, _SLAB_BYTES // row_bytes))))
        slabs = list(itertools.product(range(len(times)), range(len(channels)), runs,
                                       map(slice, bands, [*bands[1:], len(rows)])))
        result = self._opened()
        with calling(device_text(device) or self._device, progress) as call:
            for done, (time, channel, run, band) in enumerate(slabs):
                ys = rows[band]
                start = [int(columns[0]), int(ys[0]), int(planes[run.start])]
                size = [width, int(ys[-1] - ys[0]) + 1, run.stop - run.start]
                voxels = result.read(call, int(times[time]), int(channels[channel]), start, size, done / len(slabs),
                                     (done + 1) / len(slabs))
                slab = np.frombuffer(voxels, block.dtype).reshape(size[::-1])
                block[time, channel, run, band] = slab if dense else slab[:, ys[:, None] - ys[0], columns - columns[0]]
        return self._arranged(block)

    def _computed_once(self, progress: Progress | None) -> NDArray[Any]:
        """Every voxel of an image that is not used again. One frame is handed over as the device has left it."""
        frames = list(np.ndindex(self._lengths[:2]))
        block = np.empty(self._lengths if len(frames) > 1 else 0, self._info["dtype"])
        with calling(self._device, progress) as call:
            for done, (time, channel) in enumerate(frames):
                voxels = self._opened().take(call, time, channel, done / len(frames), (done + 1) / len(frames))
                frame = np.frombuffer(voxels, block.dtype).reshape(self._lengths[2:])
                if len(frames) > 1:
                    block[time, channel] = frame
                else:
                    block = frame[None, None]
        return self._arranged(block)


def image_of(given: ArrayLike | Image, **description: Any) -> Image:
    """`given`, or the image of an array with that description."""
    stated = [name for name, value in description.items() if value is not None]
    if isinstance(given, Image) and stated:
        raise ArgumentError(f"an Image has its own {stated[0]}; state it when you read the file or make the Image")
    return given if isinstance(given, Image) else Image(given, **description)
