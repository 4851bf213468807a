"""What every call has in common: its device, progress, warnings and errors."""
import atexit
import contextlib
import functools
import inspect
import numbers
import os
import sys
import warnings
from typing import Any, Callable, Iterator, NamedTuple, TypeVar, cast

from . import _native
from ._wording import in_python

Progress = Callable[[float], object]
Function = TypeVar("Function", bound=Callable[..., Any])


class Error(Exception):
    """Any failure. The message says what failed, why, and what to do."""

    __module__ = "voxlens"


class ArgumentError(Error, TypeError, ValueError):
    """A call that is wrong whatever the voxels are."""

    __module__ = "voxlens"


class VoxlensWarning(UserWarning):
    """The result may not be what was meant, or a format could not keep something."""

    __module__ = "voxlens"


class Device(NamedTuple):
    """An OpenCL device. `kind` is "cpu" or "gpu"."""

    number: int
    name: str
    kind: str
    platform: str
    driver: str
    memory_bytes: int
    float64: bool


DeviceChoice = Device | str | int | None

_defaults: dict[str, Any] = {"device": "", "memory": 0}


def warn(message: str) -> None:
    """Warns on behalf of the line that has called into the package."""
    inside = (__package__, "contextlib")
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in inside:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, VoxlensWarning, level)


def require(accepted: bool, name: str, value: object, wanted: str) -> None:
    if not accepted:
        raise ArgumentError(f"{name} is {value!r:.80}, but must be {wanted}")


def is_count(value: object, limit: int = 1 << 31) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool) and 0 <= int(value) < limit


def device_text(device: DeviceChoice) -> str:
    require(device is None or isinstance(device, (Device, str)) or is_count(device), "device", device,
            '"cpu", "gpu", or one of voxlens.devices() or its number')
    return "" if device is None else str(device.number if isinstance(device, Device) else device)


@contextlib.contextmanager
def calling(device: DeviceChoice = None, progress: Progress | None = None, quiet: bool = False
            ) -> Iterator[_native.Call]:
    """The context of the compiled part's work. With `quiet`, its warnings have been given before."""
    require(progress is None or callable(progress), "progress", progress, "a function of the fraction that is done")
    call = _native.Call(device_text(device) or _defaults["device"], _defaults["memory"], progress)
    try:
        yield call
    except _native.Failure as failure:
        message, usage = failure.args
        raise (ArgumentError if usage else Error)(in_python(message)) from None
    for message in () if quiet else dict.fromkeys(call.warnings()):
        warn(in_python(message))
    if progress:
        progress(1.0)


def public(function: Function) -> Function:
    """Makes a call that does not fit the signature say what would."""
    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            names = [name + "=" * (parameter.kind is parameter.KEYWORD_ONLY)
                     for name, parameter in inspect.signature(function).parameters.items() if name != "self"]
            raise ArgumentError(f"{error}; it takes {', '.join(names)}") from None
    return cast(Function, checked)


def _device_of(described: dict[str, Any]) -> Device:
    return Device(number=described.pop("index"), **described)


def devices() -> list[Device]:
    """The OpenCL devices, in the order of their numbers."""
    with calling() as call:
        return [_device_of(described) for described in call.devices()]


@public
def set_device(device: DeviceChoice = None, *, memory: float | None = None) -> Device:
    """Chooses where this process computes unless a call says otherwise, and returns that device.

    Parameters
    ----------
    device
        "cpu", "gpu", or one of `devices()` or its number. None is the best GPU, else the CPU.
    memory
        The budget for voxel data in bytes, within which work is tiled. None is a share of the device's memory.
    """
    require(memory is None or isinstance(memory, numbers.Real) and 2**20 <= memory < 2**50, "memory", memory,
            "a number of bytes from 2**20")
    with calling() as call:
        chosen = _device_of(call.choose_device(device_text(device)))
    _defaults.update(device=device_text(device), memory=int(memory or 0))
    return chosen


atexit.register(_native.prepare_for_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.note_fork)
