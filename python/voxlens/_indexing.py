"""NumPy's indexing, split into the places to read along each axis and what is left for NumPy to do."""
import operator
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]


def _entries_of(key: Any, shape: Sequence[int]) -> list[Any]:
    """The key with masks as the indices of what they pick, and an entry for every axis."""
    entries: list[Any] = []
    masks = []
    for entry in key if isinstance(key, tuple) else (key,):
        if entry is None or entry is Ellipsis or isinstance(entry, slice):
            entries.append(entry)
            continue
        array = np.asarray(entry)
        if array.dtype == bool and array.ndim > 0:
            masks.append((len(entries), array.shape))
            entries.extend(np.nonzero(array))
        elif array.dtype.kind in "iu" or array.size == 0:
            entries.append(array.astype(np.intp) if array.ndim else operator.index(entry))
        else:
            raise IndexError(f"an index must be an integer, a slice, ..., None, or an array of integers or bool, "
                             f"not {entry!r:.60}")
    ellipses = [place for place, entry in enumerate(entries) if entry is Ellipsis]
    spare = len(shape) - sum(entry is not None for entry in entries) + len(ellipses)
    if spare < 0 or len(ellipses) > 1:
        raise IndexError(f"too many indices for an image of shape {tuple(shape)}")
    for place, lengths in masks:
        axis = sum(spare if entry is Ellipsis else entry is not None for entry in entries[:place])
        if lengths != tuple(shape[axis:axis + len(lengths)]):
            raise IndexError(f"a mask of shape {lengths} does not fit an image of shape {tuple(shape)}")
    place = ellipses[0] if ellipses else len(entries)
    # An ellipsis stays, though it stands for nothing: NumPy's result depends on it.
    return entries[:place] + [slice(None)] * spare + entries[place:]


def split_key(key: Any, shape: Sequence[int]) -> tuple[list[Places], tuple[Any, ...]]:
    """The rising places along each axis, and the key that picks from the block of those what `key` picks from all."""
    places: list[Places] = []
    rest: list[Any] = []
    for entry in _entries_of(key, shape):
        if entry is None or entry is Ellipsis:
            rest.append(entry)
            continue
        length = shape[len(places)]
        if isinstance(entry, slice):
            start, stop, step = entry.indices(length)
            rest.append(slice(None, None, 1 if step > 0 else -1))
            places.append(np.arange(start, stop, step)[rest[-1]])
            continue
        if np.any((entry < -length) | (entry >= length)):
            raise IndexError(f"index {entry} is out of bounds for axis {len(places)} with size {length}")
        places.append(np.unique(entry % length))
        rest.append(0 if isinstance(entry, int) else np.searchsorted(places[-1], entry % length))
    return places, tuple(rest)


def runs_of(places: Places, longest: int) -> list[slice]:
    """Parts of `places` without gaps, none of more than `longest`."""
    ends = [0, *(np.flatnonzero(np.diff(places) > 1) + 1).tolist(), len(places)]
    return [slice(first, min(first + longest, end))
            for start, end in zip(ends, ends[1:]) for first in range(start, end, longest)]
