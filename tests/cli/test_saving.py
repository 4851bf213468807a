"""Runs that meet, outputs that hold more than the export, and limits on memory."""
import json
import resource
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import zarr
from conftest import same, unsanitized, voxels


@pytest.mark.parametrize("output", ["out.zarr", "out.npy", "out.mhd", "out/s###.tif"])
@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_of_runs_that_write_one_output_one_wins_whole(cli, output, flags):
    for value in range(4):
        np.save(f"{value}.npy", np.full((40, 300, 300), value, "u2"))
    runs = [subprocess.Popen([cli.program, "run", f"{value}.npy", "-o", output, *flags], stderr=subprocess.PIPE,
                             text=True)
            for value in range(4)]
    messages = [run.communicate()[1] for run in runs]
    winners = [value for value, run in enumerate(runs) if run.returncode == 0]
    assert len(winners) == 1 or (flags and winners)
    assert all("exists already" in text or "another run" in text for text, run in zip(messages, runs) if run.returncode)
    assert np.unique(cli.read(output.split("/")[0])).tolist() in [[value] for value in winners]
    assert not [*Path().rglob(".voxlens-*"), *Path().glob("*.partial")]


@pytest.mark.parametrize("extension", [".tif", ".npy", ".mhd"])
def test_a_shorter_series_replaces_all_of_a_longer_one(cli, extension):
    np.save("long.npy", voxels())
    np.save("short.npy", voxels()[2:4])
    cli.ok("run", "long.npy", "-o", "out/s##" + extension)
    Path("out/s1_notes.txt").write_text("Mine")
    dated = Path("out/s2024" + extension)
    dated.write_text("Mine too")
    for earlier in Path("out").glob("s0[01].*"):
        earlier.unlink()
    assert "s02" in cli.refusal("run", "short.npy", "-o", "out/s##" + extension)
    assert "s2024" in cli.ok("run", "short.npy", "-o", "out/s##" + extension, "--overwrite").stderr
    dated.unlink()
    same(cli.read("out"), voxels()[2:4])
    assert {path.name[:3] for path in Path("out").iterdir()} == {"s00", "s01", "s1_"}


def test_overwriting_hdf5_keeps_its_other_datasets_and_does_not_grow(cli):
    with h5py.File("a.h5", "w") as file:
        file["scans/raw"], file.attrs["operator"] = voxels((40, 50, 60)), "A"
    sizes = []
    for _ in range(3):
        assert "kept" in cli.ok("run", "a.h5", "--dataset", "/scans/raw", "-o", "a.h5", "--overwrite").stderr
        sizes.append(Path("a.h5").stat().st_size)
    with h5py.File("a.h5") as file:
        assert file.attrs["operator"] == "A" and sizes[2] < 1.2 * sizes[0]
        for name in "scans/raw", "data":
            same(file[name][:], voxels((40, 50, 60)))
    with h5py.File("b.h5", "w") as file:
        file["data/raw"] = voxels()
    assert "a group of that name" in cli.refusal("run", "b.h5", "-o", "b.h5", "--overwrite")
    same(cli.read("b.h5"), voxels())


def test_overwriting_zarr_replaces_its_image_alone(cli):
    np.save("large.npy", voxels((2, 1100, 1100)))
    np.save("small.npy", voxels())
    cli.ok("run", "large.npy", "-o", "a.zarr")
    group = zarr.open_group("a.zarr")
    group["labels/cells"], group.attrs["operator"] = voxels() % 7, "A"
    assert "1" in group and "'labels'" in cli.ok("run", "small.npy", "-o", "a.zarr", "--overwrite").stderr
    group = zarr.open_group("a.zarr")
    assert (sorted(group), group.attrs["operator"]) == (["0", "labels"], "A")
    same(group["labels/cells"][:], voxels() % 7)
    same(cli.read("a.zarr"), voxels())
    zarr.open_group("b.zarr")["0"] = voxels() % 3
    assert "dataset '0'" in cli.refusal("run", "small.npy", "-o", "b.zarr", "--overwrite")
    same(cli.read("b.zarr"), voxels() % 3)


@unsanitized
def test_measure_keeps_within_its_budget_and_gives_the_same_table(cli):
    labels = np.random.default_rng(0).permutation(600_000).astype("u4")
    np.save("labels.npy", np.tile(labels.reshape(60, 100, 100), (2, 1, 1)))
    job = ["measure", "labels.npy", "--content", "labels", "--intensity", "labels.npy", "-o"]
    cli.ok(*job, "whole.csv")
    assert cli.peak_bytes(*job, "tight.csv", "--memory", "32M") < (32 + 150) << 20
    assert Path("tight.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert Path("tight.csv").read_bytes().count(b"\n") == 600_000


@unsanitized
def test_under_a_limit_defaults_fit_and_too_large_a_budget_is_named(cli):
    np.lib.format.open_memmap("a.npy", "w+", "u1", (1200, 1024, 1024)).flush()

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (800 << 20, 800 << 20))

    assert json.loads(cli.ok("stats", "a.npy", "--json", "--device", "cpu", preexec_fn=limit).stdout)["max"] == 0
    message = cli.refusal("stats", "a.npy", "--memory", "16G", preexec_fn=limit)
    assert "a.npy: there is no room for 1200 MiB of voxels" in message and "--memory" in message


@unsanitized
def test_too_few_addresses_for_the_compiler_are_refused_at_once(cli):
    np.save("a.npy", voxels())
    message = cli.refusal("stats", "a.npy", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, [500 << 20] * 2))
    assert "ulimit -v allows 500 MiB" in message and "--memory" in message


def test_a_decoder_that_hangs_can_be_cancelled(cli):
    Path("bin").mkdir()
    Path("bin/voxlens-cli").write_bytes(Path(cli.program).read_bytes())
    Path("bin/voxlens-dicom").write_text("#!/bin/sh\necho $$ > waiting.part\nmv waiting.part waiting\nexec sleep 600\n")
    for program in Path("bin").iterdir():
        program.chmod(0o755)
    Path("a.dcm").write_bytes(bytes(128) + b"DICM")
    run = subprocess.Popen(["bin/voxlens-cli", "run", "a.dcm", "-o", "a.npy"], stderr=subprocess.PIPE, text=True)
    while not Path("waiting").exists():
        assert run.poll() is None
        time.sleep(0.02)
    run.terminate()
    assert "cancelled" in run.communicate()[1]
    assert not Path("/proc", Path("waiting").read_text().strip()).exists()
