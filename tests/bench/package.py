"""The Python package, array to array, beside the resident time of the same step and beside SciPy.

Run as: PYTHONPATH=build/python /usr/bin/python3 tests/bench/package.py [--device gpu]
"""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import voxlens

CLI = Path(voxlens.__file__).parents[2] / "bin/voxlens-cli"


def median_ms(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def resident_ms(array: NDArray[Any], radius: int, device: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        voxlens.write(array, f"{folder}/in.npy")
        timings = subprocess.check_output(
            [CLI, "bench", f"{folder}/in.npy", f"--step=erode:radius={radius}", f"--device={device}", "--json"])
    return float(json.loads(timings)["resident_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    print(voxlens.set_device(device).name)
    rng = np.random.default_rng(0)
    grey = rng.integers(0, 65536, (256, 256, 256), "uint16")
    mask = ndimage.uniform_filter(grey, 9) > 32768
    volumes: dict[str, NDArray[Any]] = {"uint16": grey, "float32": grey.astype("float32"), "bool": mask,
                                        "uint8 of 0 and 255": mask * np.uint8(255)}
    print("\n| Erosion of 256³ by a ball | Radius | Resident, ms | Array to array, ms | Ratio |\n|---|---|---|---|---|")
    for name, array in volumes.items():
        for radius in 1, 2, 5, 10:
            pairs = [(resident_ms(array, radius, device), median_ms(lambda: voxlens.erode(array, radius=radius), 31))
                     for _ in range(5)]
            resident, whole = np.median(pairs, 0)
            print(f"| {name} | {radius} | {resident:.1f} | {whole:.1f} | {whole / resident:.2f} |", flush=True)

    small, few = grey[0, :64, :64].copy(), mask[0, :64, :64].copy()
    y, x = np.ogrid[-5:6, -5:6]
    disc = x * x + y * y <= 25
    print("\n| A call on 64² | Voxlens, ms | SciPy, ms |\n|---|---|---|")
    calls: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "erode, radius 5": (lambda: voxlens.erode(small, radius=5),
                            lambda: ndimage.grey_erosion(small, footprint=disc)),
        "gaussian, σ 2": (lambda: voxlens.gaussian(small, sigma=2),
                          lambda: ndimage.gaussian_filter(small, 2, output="f")),
        "median, radius 2": (lambda: voxlens.median(small, radius=2), lambda: ndimage.median_filter(small, 5)),
        "label": (lambda: voxlens.label(few), lambda: ndimage.label(few))}
    for name, (ours, theirs) in calls.items():
        print(f"| {name} | {median_ms(ours, 500):.2f} | {median_ms(theirs, 500):.2f} |")

    print()
    for module in "sys", "numpy", "voxlens":
        started = median_ms(lambda: subprocess.check_call([sys.executable, "-c", f"import {module}"]), 9)
        print(f"Starting Python and importing {module}: {started:.0f} ms")


if __name__ == "__main__":
    main()
