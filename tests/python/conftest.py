import os
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np
import pytest

import voxlens

BUILD = Path(os.environ.get("VOXLENS_BUILD", "build")).resolve()
PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def strict_and_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", voxlens.VoxlensWarning)
        yield


def noise(shape=(9, 20, 23), dtype="uint16", seed=0):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return rng.normal(0, 100, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape).astype(dtype)


def blobs(shape=(12, 40, 45)):
    from scipy import ndimage
    return ndimage.gaussian_filter(noise(shape, "float32"), 2) > 5


def same(got, want):
    assert (type(got), got.shape, got.dtype) == (type(want), want.shape, want.dtype)
    np.testing.assert_array_equal(got, want)


def cli(*words):
    return subprocess.check_output([BUILD / "bin/voxlens-cli", *map(str, words)], text=True)


def script(text, before=(), **options):
    """What a fresh interpreter prints, which has to end cleanly."""
    command = [*before, sys.executable, "-B", "-c", "import numpy as np, voxlens\n" + textwrap.dedent(text)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
    return done.stdout
