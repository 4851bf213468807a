"""The messages of the layers below name the command line's flags, for which Python has keywords."""
import re

_KEYWORDS = [(re.compile(r"(?<=\s)" + flag), keyword) for flag, keyword in [
    (r"--(overwrite)", r"\1=True"),
    (r"--scale-to-fit", "scale_to_fit=True"),
    (r"--resume to continue it, or ", ""),
    (r"--raw-size (\d+)x(\d+)x(\d+)", r"raw_shape=(\3, \2, \1),"),
    (r"--raw-type (\w+)", r'raw_dtype="\1"'),
    (r"--raw-offset (\d+)", r"raw_offset=\1"),
    (r"--(?:series|dataset) (.+?)(?=   )", r'series="\1"'),
    (r"--step (\w+)", r"voxlens.\1"),
    (r"--(content|align|device) (labels|mask|intensity|space|index|cpu)\b", r'\1="\2"'),
    (r"--memory\b", "memory= in voxlens.set_device"),
    (r"--(content|align|device|series|axes|spacing|unit|channel|time|intensity|children)\b", r"\1="),
    (r"'voxlens-cli devices'", "voxlens.devices()")]]


def in_python(message: str) -> str:
    for flag, keyword in _KEYWORDS:
        message = flag.sub(keyword, message)
    return message
