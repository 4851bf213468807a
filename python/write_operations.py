"""Writes _operations.py and its stub into the package's folder: a function for each operation, from its declaration."""
import importlib
import keyword
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

HEADER = '''"""A function for each operation. The build writes this file from their declarations."""
import os
from typing import Any, Literal, Sequence, overload

from numpy.typing import ArrayLike, NDArray

from ._calls import DeviceChoice, Progress, public
from ._image import Image
from ._inputs import Spacing
from ._steps import Length, Second, operate

__all__ = {names}
'''

TYPES = {"flag": "bool", "integer": "int", "number": "float", "length": "Length", "grid": "Second", "operand": "Second",
         "stage": "str", "strokes": "str", "model": "str | os.PathLike[str]", "names": "Sequence[str]"}

# Where Python takes more than the text of a step does.
ACCEPTS = {"flag": "", "choice": "",
           "length": 'In voxels, or such as "1.5mm"; or one for each axis in space, in the array\'s order.',
           "grid": "An array, or the path of an image or a text file.",
           "operand": "An array, an Image or a path.",
           "names": "A list.",
           "model": "Its path or its JSON."}


class Argument(NamedTuple):
    name: str
    annotation: str
    default: Any
    help: str


def argument_of(parameter: dict[str, Any]) -> Argument:
    kind, text = parameter["kind"], parameter["default"]
    default: Any = text
    if not text or kind == "operand":
        default = None
    elif kind == "flag":
        default = text == "true"
    elif kind in ("integer", "number", "length") and text not in parameter["choices"]:
        default = int(text) if text.lstrip("-").isdigit() else float(text)
    types = [TYPES[kind]] if kind in TYPES else []
    if parameter["choices"]:
        types.append(f"Literal[{', '.join(map(repr, parameter['choices']))}]" + " | str" * parameter["open_choice"])
    accepts = ACCEPTS.get(kind, parameter["accepts"][0].upper() + parameter["accepts"][1:] + ".")
    accepts += " For an Image with steps, by default their input." if kind == "operand" and text else ""
    return Argument(parameter["name"] + "_" * keyword.iskeyword(parameter["name"]),
                    " | ".join(types + ["None"] * (default is None)), default, f"{parameter['help']} {accepts}".strip())


def wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * indent, subsequent_indent=" " * indent)


def function_of(operation: dict[str, Any]) -> tuple[str, str]:
    """Its source and its stub."""
    parameters = [parameter for parameter in operation["parameters"] if parameter["name"] != "from"]
    own = [argument_of(parameter) for parameter in parameters]
    spacing = "input_spacing" if any(argument.name == "spacing" for argument in own) else "spacing"
    device = Argument("device", "DeviceChoice", None, "Where to compute.")
    for_arrays = [
        Argument("layout", "str | None", None, 'A letter for each axis of an array, such as "cyx".'),
        Argument(spacing, "Spacing", None, "The size of an array's voxels along its axes in space."),
        Argument("unit", "str | None", None, 'Of that size, such as "um".'),
        Argument("content", "str | None", None, 'What an array holds: "intensity", "mask" or "labels".'),
        Argument("progress", "Progress | None", None, "Hears the fraction that is done.")]
    every = [*own, *for_arrays, device]

    def head(given: str, arguments: list[Argument], result: str) -> str:
        listed = "".join(f"    {each.name}: {each.annotation} = {each.default!r},\n" for each in arguments)
        also_an_array = "  # type: ignore[misc]" * (given == "Image")
        return f"def {operation['name']}({also_an_array}\n    image: {given},\n    *,\n{listed}) -> {result}:"

    described = "".join(f"    {argument.name}\n{wrapped(argument.help, 8)}\n" for argument in every)
    text = (f"{wrapped(operation['help'], 4).lstrip()}\n\n    An array gives an array, and an Image a lazy Image.\n\n"
            f"    Parameters\n    ----------\n{described}    ")
    docstring = '    """' + text.replace("\\", "\\\\") + '"""\n'
    settings = "".join(f"        ({parameter['name']!r}, {parameter['kind']!r}, {each.default!r}, {each.name}),\n"
                       for parameter, each in zip(parameters, own))
    source = (f"@public\n{head('ArrayLike | Image', every, 'NDArray[Any] | Image')}\n{docstring}"
              f"    return operate({operation['name']!r}, image, [\n{settings}"
              f"    ], device, progress, layout=layout, spacing={spacing}, unit=unit, content=content)\n")
    stub = (f"@overload\n{head('Image', [*own, device], 'Image')}\n{docstring}\n\n"
            f"@overload\n{head('ArrayLike', every, 'NDArray[Any]')}\n{docstring}")
    return source, stub


def main(package: Path) -> None:
    sys.path.insert(0, str(package))  # The package itself needs NumPy, which a build need not have.
    operations = importlib.import_module("_native").operations()
    header = HEADER.format(names=[operation["name"] for operation in operations])
    sources, stubs = zip(*map(function_of, operations))
    # Annotations stay text, which keeps the import quick and help short.
    postponed = header.replace("import os", "from __future__ import annotations\n\nimport os")
    (package / "_operations.py").write_text("\n\n".join([postponed, *sources]), "utf-8")
    (package / "_operations.pyi").write_text("\n\n".join([header, *stubs]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
