"""The window, as a program of its own."""
from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

from numpy.typing import ArrayLike

from ._calls import Error, public, warn
from ._files import write
from ._image import Image, image_of
from ._inputs import FileInput, Spacing

_HERE = Path(__file__).resolve().parent
_START_SECONDS = 0.5


def _program() -> str:
    built = _HERE.parents[1] / "bin"
    found = shutil.which("voxlens", path=built) or shutil.which("voxlens")
    if not found:
        raise Error("the window is not on the PATH; install the package voxlens, or add the bin folder of its build")
    return found


def _written(image: Image, path: Path) -> str:
    write(image, path)
    return str(path)


def _arguments_for(image: Image, layers: list[Image], folder: Path) -> list[str]:
    """The steps of a file stay live under the window's sliders, and so do those of an array."""
    if any(name != second._plain_file() for name, second in image._images.items()):
        words = [_written(image, folder / "image.nrrd")]
    else:
        (folder / "recipe.json").write_text(image.recipe)
        words = ["--recipe", str(folder / "recipe.json")]
        if isinstance(image._source, FileInput):
            words += map(os.fsdecode, image._opened().source_arguments())
        else:
            words.append(_written(Image._of_input(image._source), folder / "image.nrrd"))
    for number, layer in enumerate(layers, 1):
        words += ["--layer", layer._plain_file() or _written(layer, folder / f"layer {number}.nrrd")]
    return words


def _complaint(window: subprocess.Popen[bytes], output: IO[bytes]) -> str | None:
    """Waits for the window to end. Gives what it printed if it has failed."""
    with output:
        if window.wait() <= 0:  # Less means that the caller has ended it by a signal.
            return None
        output.seek(0)
        return output.read().decode(errors="replace").strip().removeprefix("voxlens: ") or "the window has failed"


def _warn_of_failure(window: subprocess.Popen[bytes], output: IO[bytes]) -> None:
    if complaint := _complaint(window, output):
        warn(complaint)


@public
def view(image: ArrayLike | Image, *layers: ArrayLike | Image, layout: str | None = None, spacing: Spacing = None,
         unit: str | None = None, content: str | None = None) -> subprocess.Popen[bytes]:
    """Opens the window on an image, with others laid over it, and does not wait for it.

    The window outlives this program. Its process is returned, whose `wait()` waits for it. Arrays reach it through
    temporary files, which go when it closes, and so do layers with steps, which are computed first. `layout`,
    `spacing`, `unit` and `content` describe an array, as for `Image`. A window that fails at once raises an error, and
    one that fails later gives a warning.
    """
    first = image_of(image, layout=layout, spacing=spacing, unit=unit, content=content)
    program = _program()
    folder = Path(tempfile.mkdtemp(prefix="voxlens-view-"))
    # OpenCV, conda and notebooks point these at the Qt of their own environment.
    foreign = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")
    try:
        words = _arguments_for(first, [first._companion(layer) for layer in layers], folder)
        output = tempfile.TemporaryFile()
        window = subprocess.Popen([sys.executable, "-I", _HERE / "_window_keeper.py", folder, program, *words],
                                  stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                  env={name: text for name, text in os.environ.items() if name not in foreign},
                                  start_new_session=True)
        try:
            window.wait(_START_SECONDS)
        except subprocess.TimeoutExpired:
            threading.Thread(target=_warn_of_failure, args=(window, output), daemon=True).start()
        else:
            if complaint := _complaint(window, output):
                raise Error(complaint)
        return window
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
