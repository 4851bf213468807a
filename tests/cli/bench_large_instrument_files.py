#!/usr/bin/python3
"""Write a CZI and an ND2 file of 4 GiB each, and time the window's opening of them with a cold page cache."""
import argparse
import os
import subprocess
import tempfile

import instrument_files as make
import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/bin/opening-bench")
    program = parser.parse_args().program
    plane = np.random.default_rng(0).integers(0, 4096, (1024, 1024), "u2")
    film = np.broadcast_to(plane, (4, 2, 256, 1024, 1024))
    writers = {"a.czi": lambda path: make.czi(path, make.czi_tiles(film)), "a.nd2": lambda path: make.nd2(path, [film])}
    for name, write in writers.items():
        with tempfile.TemporaryDirectory() as folder, open(write(f"{folder}/{name}")) as file:
            os.fsync(file.fileno())
            for _ in range(3):
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                print(name, end=" ", flush=True)
                subprocess.run([program, file.name], check=True)


if __name__ == "__main__":
    main()
