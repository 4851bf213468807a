#!/usr/bin/python3
"""Time `run` from file to file, beside a short Python script that does the same, and check that the two agree.

Needs mricron-data, python3-scipy, python3-nibabel, python3-tifffile and libtiff-tools.
"""
import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nibabel
import numpy as np
import tifffile

SCRIPTS = {
    ".nii.gz": """import sys, nibabel, numpy, scipy.ndimage
image = nibabel.load(sys.argv[1])
result = scipy.ndimage.gaussian_filter(numpy.asarray(image.dataobj), 1, output="f4", mode="mirror")
nibabel.save(nibabel.Nifti1Image(result, image.affine), sys.argv[2])""",
    ".tif": """import sys, tifffile, scipy.ndimage
result = scipy.ndimage.gaussian_filter(tifffile.imread(sys.argv[1]), 1, output="f4", mode="mirror")
tifffile.imwrite(sys.argv[2], result)""",
}


def voxels_of(path: Path) -> np.ndarray:
    return tifffile.imread(path) if path.suffix == ".tif" else np.asarray(nibabel.load(path).dataobj)


def seconds(*command: object) -> float:
    """The median of five runs, after one that fills the caches."""
    times = []
    for _ in range(6):
        start = time.monotonic()
        subprocess.run(list(map(str, command)), check=True, stderr=subprocess.DEVNULL)
        times.append(time.monotonic() - start)
    return statistics.median(times[1:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", nargs="?", type=Path, default="/usr/share/mricron/templates/ch2better.nii.gz")
    parser.add_argument("--program", default="build/bin/voxlens-cli")
    arguments = parser.parse_args()
    agreed = True
    print("| From | To | Voxlens, s | Python, s | Voxlens's file, MiB | Python's, MiB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain, deflated = folder / "plain.tif", folder / "deflated.tif"
        tifffile.imwrite(plain, voxels_of(arguments.scan).T)
        subprocess.run(["tiffcp", "-c", "zip", "-r", "64", plain, deflated], check=True)
        for title, source, suffix in ("`.nii.gz`", arguments.scan, ".nii.gz"), ("Deflated TIFF", deflated, ".tif"):
            ours, theirs = folder / f"ours{suffix}", folder / f"theirs{suffix}"
            times = (seconds(arguments.program, "run", source, "--step", "gaussian", "-o", ours, "--overwrite"),
                     seconds(sys.executable, "-c", SCRIPTS[suffix], source, theirs))
            sizes = (path.stat().st_size / 2 ** 20 for path in (ours, theirs))
            print(f"| {title} | `{suffix}` |", *(f"{t:.2f} |" for t in times), *(f"{size:.0f} |" for size in sizes))
            agreed &= np.allclose(voxels_of(ours), voxels_of(theirs), atol=1e-3)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
