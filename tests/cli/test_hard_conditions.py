"""Machines that lack something, or whose caches are damaged: each job works, or says what to do."""
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import same, voxels

JOB = ["stats", "a.npy", "--json"]


@pytest.fixture
def home(cli, monkeypatch):
    np.save("a.npy", voxels())
    for name in "XDG_CACHE_HOME", "POCL_CACHE_DIR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", os.path.abspath("home"))
    return Path("home")


def assert_right(done):
    assert json.loads(done.stdout)["max"] == voxels().max()


def test_without_opencl_the_remedy_is_named_and_conversion_still_works(cli, home, monkeypatch):
    Path("vendors").mkdir()
    monkeypatch.setenv("OCL_ICD_VENDORS", os.path.abspath("vendors"))
    assert "install PoCL" in cli.refusal(*JOB) and "install PoCL" in cli.refusal("devices")
    same(cli.read("a.npy"), voxels())


def test_a_home_that_cannot_be_written_costs_nothing_but_time(cli, home, monkeypatch):
    home.write_text("Not a folder, so that not even root can write in it.")
    Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("tmp"))
    assert_right(cli.ok(*JOB, "--device", "cpu"))
    assert not list(Path("tmp").iterdir())


@pytest.mark.parametrize("pattern, length", [("*.so", 500), ("*.bc", 500), ("*.*", 0)])
def test_a_damaged_program_cache_is_discarded(cli, home, pattern, length):
    cli.ok(*JOB, "--device", "cpu")
    files = list((home / ".cache/voxlens/pocl").rglob(pattern))
    assert files
    for path in files:
        os.truncate(path, length)
    done = cli.call(*JOB, "--device", "cpu")
    if done.returncode != 0:
        assert "start it again" in done.stderr
        done = cli.ok(*JOB, "--device", "cpu")
    assert_right(done)


def test_a_driver_that_miscompiles_is_refused_until_a_check_clears_it(cli, home, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", "pocl.icd")
    faulty = {**os.environ, "POCL_EXTRA_BUILD_FLAGS": "-D_cl_popcount=_cl_clz"}
    assert "wrong answers" in cli.refusal(*JOB, env=faulty)
    assert "wrong answers" in cli.refusal("devices", "--check", env=faulty)
    assert "wrong answers" in cli.refusal(*JOB), "The verdict is remembered."
    fallen_back = cli.ok(*JOB, env={**os.environ, "POCL_DEVICES": "pthread basic"})
    assert_right(fallen_back)
    assert "wrong answers; the work goes to basic" in fallen_back.stderr.replace("cpu-minimal", "basic")
    assert json.loads(cli.ok("devices", "--check", "--json").stdout)[0]["faults"] == []
    assert_right(cli.ok(*JOB))


def test_two_programs_fill_one_cache_at_once(cli, home):
    with ThreadPoolExecutor() as pool:
        for done in pool.map(lambda _: cli.ok(*JOB), range(2)):
            assert_right(done)


def test_an_input_that_is_cut_short_during_a_run_is_named_and_leaves_no_output(cli):
    np.lib.format.open_memmap("big.npy", "w+", "uint16", (1024, 512, 512))
    job = [cli.program, "run", "big.npy", "--step", "erode", "--memory", "8M", "-o", "out.npy"]
    with subprocess.Popen(job, stderr=subprocess.PIPE, text=True) as process:
        while not list(Path().glob(".voxlens-unfinished-*/out.npy")):
            assert process.poll() is None
        os.truncate("big.npy", 4096)
        assert "big.npy: the file ends early" in process.stderr.read()
    assert process.returncode == 1 and os.listdir() == ["big.npy"]
