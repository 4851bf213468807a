"""The program under test, and an image in which no mirroring or swap of axes goes unseen."""
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

unsanitized = pytest.mark.skipif("VOXLENS_SANITIZED" in os.environ, reason="a sanitizer holds memory of its own")


class Cli:
    program = str(Path(os.environ.get("VOXLENS_CLI", "build/bin/voxlens-cli")).resolve())

    def call(self, *args, **options):
        return subprocess.run([self.program, *map(str, args)], capture_output=True, text=True, errors="replace",
                              timeout=300, **options)

    def ok(self, *args, **options):
        done = self.call(*args, **options)
        assert done.returncode == 0, done.stderr
        return done

    def refusal(self, *args, status=1, **options):
        done = self.call(*args, **options)
        assert done.returncode == status, done.stderr
        return done.stderr

    def peak_bytes(self, *args):
        """Measured from a small process, as a child starts with its parent's peak."""
        script = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
                  "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
        return 1024 * int(subprocess.check_output([sys.executable, "-S", "-c", script, self.program, *args]))

    def info(self, *args):
        return json.loads(self.ok("info", *args, "--json").stdout)

    def stats(self, *args):
        return json.loads(self.ok("stats", *args, "--json").stdout)

    def read(self, *args):
        self.ok("run", *args, "-o", ".read.npy", "--overwrite")
        return np.load(".read.npy")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli()


def voxels(shape=(5, 6, 7), dtype="uint16"):
    rng = np.random.default_rng(len(shape))
    if np.dtype(dtype).kind == "f":
        return rng.normal(0, 100, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape).astype(dtype)


def zarr_version_2(kind, path, **options):
    """A new group or array of that format, from either version of zarr-python."""
    import zarr
    options.update({} if zarr.__version__.startswith("2.") else {"zarr_format": 2})
    return getattr(zarr, "open_" + kind)(path, mode="w", **options)


def same(got, want):
    assert (got.shape, got.dtype) == (want.shape, want.dtype.newbyteorder("="))
    np.testing.assert_array_equal(got, want)


def turn(axis, angle):
    c, s = np.cos(angle), np.sin(angle)
    return np.roll([[1, 0, 0], [0, c, -s], [0, s, c]], axis, (0, 1))


SPACING = np.array([0.5, 0.75, 2.0])
ORIGIN = np.array([-12.5, 30.25, 7.0])
DIRECTION = turn(2, 0.3) @ turn(0, -0.2)
RAS = np.diag([-1.0, -1, 1, 1]) @ np.block([[DIRECTION * SPACING, ORIGIN[:, None]], [np.zeros(3), 1]])


def assert_oblique(info):
    assert (info["unit"], info["oriented"]) == ("mm", True)
    np.testing.assert_allclose(info["spacing"], SPACING, rtol=1e-5)
    np.testing.assert_allclose(info["origin"], ORIGIN, atol=1e-4)
    np.testing.assert_allclose(info["direction"], DIRECTION.ravel(), atol=1e-5)
