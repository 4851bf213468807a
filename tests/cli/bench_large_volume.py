#!/usr/bin/python3
"""Time a volume that is far larger than the memory budget, and check samples of the result against SciPy.

Needs python3-scipy, GNU time, and disk space for twice the volume. With --ranks, times MPI ranks of one thread instead.
"""
import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import ndimage

SIGMA, RADIUS = 2, 3
STEPS = ["--step", f"gaussian:sigma={SIGMA},type=uint16", "--step", f"open:radius={RADIUS}"]


def write_volume(path: Path, side: int) -> None:
    """Noise, shifted differently in every slice."""
    noise = np.random.default_rng(0).integers(0, 4096, side * side + 1000 * side, "u2")
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<u2", "fortran_order": False, "shape": (side,) * 3})
        for z in range(side):
            noise[997 * z:][:side * side].tofile(file)
        os.fsync(file.fileno())


def timed(*command: object) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and the peak resident size in MiB."""
    start = time.monotonic()
    done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", *map(str, command)], stderr=subprocess.PIPE, check=True)
    user, system, peak = map(float, done.stderr.split()[-3:])
    return time.monotonic() - start, user + system, peak / 1024


def largest_error(source: Path, result: Path, side: int) -> int:
    """Over boxes at two corners and across the joins of blocks."""
    before, after = np.load(source, "r"), np.load(result, "r")
    ball = (np.mgrid[(slice(-RADIUS, RADIUS + 1),) * 3] ** 2).sum(0) <= RADIUS ** 2
    reach, worst = 4 * SIGMA + 2 * RADIUS, 0
    for start in 0, side // 8 - 16, side // 2 - 16, 3 * side // 4 - 16, side - 32:
        low = max(start - reach, 0)
        wide = before[(slice(low, start + 32 + reach),) * 3].astype("f8")
        smooth = np.rint(ndimage.gaussian_filter(wide, SIGMA, mode="mirror"))
        eroded = ndimage.grey_erosion(smooth, footprint=ball, mode="constant", cval=np.inf)
        opened = ndimage.grey_dilation(eroded, footprint=ball, mode="constant", cval=-np.inf)
        errors = opened[(slice(start - low, start - low + 32),) * 3] - after[(slice(start, start + 32),) * 3]
        print(f"box at {start}: {np.count_nonzero(errors)} of {errors.size} voxels differ")
        worst = max(worst, int(np.abs(errors).max()))
    return worst


def time_streaming(cli: str, folder: Path, side: int, memory: str) -> None:
    write_volume(folder / "small.npy", 512)
    bench = json.loads(subprocess.check_output([cli, "bench", str(folder / "small.npy"), *STEPS, "--json"]))
    compute = bench["with_transfers_ms"] / 1000 * (side / 512) ** 3
    disk = timed("dd", f"if={folder / 'in.npy'}", f"of={folder / 'out.npy'}", "bs=16M", "conv=fdatasync")[0]
    (folder / "out.npy").unlink()
    wall, cpu, peak = timed(cli, "run", folder / "in.npy", *STEPS, "--memory", memory, "-o", folder / "out.npy")
    print(f"{bench['device']}: {wall:.1f} s ({cpu:.1f} s of processor time), peak {peak:.0f} MiB")
    print(f"in memory, scaled from 512^3: {compute:.1f} s; copying the file: {disk:.1f} s")
    # A float32 sum may round to the other side of a half than SciPy's float64 does.
    assert largest_error(folder / "in.npy", folder / "out.npy", side) <= 1


def time_ranks(cli: str, folder: Path, counts: list[int], memory: str) -> None:
    timed(cli, "run", folder / "in.npy", "-o", folder / "in.zarr")
    os.environ["POCL_MAX_PTHREAD_COUNT"] = "1"
    for ranks in counts:
        wall, cpu, _ = timed("mpirun", "--use-hwthread-cpus", "-n", ranks, cli, "run", folder / "in.zarr", *STEPS,
                             "--memory", memory, "-o", folder / "out.zarr")
        print(f"{ranks} ranks: {wall:.1f} s ({cpu:.1f} s of processor time)")
        shutil.rmtree(folder / "out.zarr")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="build/bin/voxlens-cli")
    parser.add_argument("--side", type=int, default=2048, help="of the uint16 cube; 2048 makes 16 GiB")
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--ranks", type=int, nargs="+")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_volume(Path(name, "in.npy"), args.side)
        if args.ranks:
            time_ranks(args.cli, Path(name), args.ranks, args.memory)
        else:
            time_streaming(args.cli, Path(name), args.side, args.memory)


if __name__ == "__main__":
    main()
