"""What each command prints, and how it fails."""
import csv
import json
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import same, voxels

DIFFERENCE = "correlate:kernel=[0 -1 1],border=replicate"


def difference(a):
    return np.diff(a.astype("float32"), append=a[..., -1:].astype("float32"))


def test_run_applies_steps_to_the_chosen_frame(cli):
    a = voxels((3, 2, 5, 6, 7))
    np.save("a.npy", a)
    same(cli.read("a.npy", "--step", DIFFERENCE), difference(a))
    same(cli.read("--step", DIFFERENCE, "--step", DIFFERENCE, "a.npy", "--channel", 1, "--time", 2),
         difference(difference(a[2, 1])))
    assert "a.npy: channel 2 does not exist" in cli.refusal("info", "a.npy", "--channel", 2)


def test_stats_under_a_mask_and_a_box(cli):
    a, mask = voxels(), voxels(dtype="uint8") > 100
    np.save("a.npy", a)
    np.save("mask.npy", mask)
    got = cli.stats("a.npy", "--mask", "mask.npy", "--roi", "1,2,0,5,3,4", "--histogram")
    chosen = a[:4, 2:5, 1:6][mask[:4, 2:5, 1:6]]
    assert [got[key] for key in ("min", "max", "mean", "std", "count")] == pytest.approx(
        [chosen.min(), chosen.max(), chosen.mean(), chosen.std(), chosen.size])
    assert (a[tuple(got["max_at"][::-1])], sum(got["histogram"]["counts"])) == (chosen.max(), chosen.size)
    assert f"max             {a.max()}  at" in cli.ok("stats", "a.npy").stdout
    assert "--roi" in cli.refusal("stats", "a.npy", "--roi", "5,0,0,5,1,1")


def test_stats_lists_frames_and_gives_null_for_nothing(cli):
    np.save("a.npy", np.array([np.full((1, 2, 2), np.nan), np.full((1, 2, 2), np.inf)], "float32"))
    empty, endless = cli.stats("a.npy")
    assert (empty["min"], empty["nan_count"], endless["channel"], endless["max"]) == (None, 4, 1, "inf")


def test_measure_writes_a_row_for_each_label(cli):
    labels = np.zeros((5, 6, 7), "uint16")
    labels[1:3, 2:5, 0:4], labels[4, 0, 6] = 9, 300
    np.save("labels.npy", labels)
    np.save("a.npy", voxels())
    job = "measure labels.npy --intensity a.npy --spacing 1x2x3um".split()
    cli.ok(*job, "-o", "t.csv")
    assert Path("t.csv").read_text() == cli.ok(*job).stdout
    box, dot = csv.DictReader(Path("t.csv").read_text().splitlines())
    assert [float(box[key]) for key in ("label", "voxels", "volume", "centroid_x", "mean")] == pytest.approx(
        [9, 24, 144, 1.5, voxels()[labels == 9].mean()])
    assert (dot["label"], dot["max"], dot["unit"]) == ("300", str(voxels()[4, 0, 6]), "um")
    assert "--overwrite" in cli.refusal(*job, "-o", "t.csv")
    assert "name of an image" in cli.refusal(*job, "-o", "a.npy", "--overwrite", status=2)


def test_measure_after_steps_takes_intensities_from_the_input(cli):
    np.save("a.npy", np.array([[0, 10, 30, 0, 0], [0, 0, 0, 0, 50]], "uint8"))
    table = cli.ok("measure", "a.npy", "--step", "threshold:above=5").stdout
    assert [(row["voxels"], row["mean"]) for row in csv.DictReader(table.splitlines())] == [("2", "20"), ("1", "50")]


def test_measure_warns_of_a_grey_image_but_not_of_labels(cli):
    np.save("grey.npy", voxels((64, 64), "uint8"))
    np.save("labels.npy", np.arange(256, dtype="uint8").reshape(16, 16).repeat(4, 0).repeat(4, 1))
    assert "--step threshold" in cli.ok("measure", "grey.npy").stderr
    assert cli.ok("measure", "labels.npy").stderr == ""


def test_bench_ops_and_devices(cli):
    devices = json.loads(cli.ok("devices", "--json").stdout)
    timings = json.loads(cli.ok("bench", "sample:cells", "--step", DIFFERENCE, "--json").stdout)
    assert [timings["device"]] == [device["name"] for device in devices if device["default"]]
    assert min(timings["first_ms"], timings["resident_ms"], timings["with_transfers_ms"]) > 0
    listing = cli.ok("ops").stdout
    assert all(f"  {operation['name']} " in listing for operation in json.loads(cli.ok("ops", "--json").stdout))
    assert "default ball" in cli.ok("ops", "erode").stdout


@pytest.mark.parametrize("arguments,word", [
    ("", "command"), ("rnu", "rnu"), ("run sample:cells", "--output"), ("run sample:cells -o a.xyz", "a.xyz"),
    ("run sample:cells -o a.npy --step errode", "errode"), ("run sample:cells -o a.npy --resume", ".zarr"),
    ("stats sample:cells --memory 512", "--memory"), ("stats sample:cells --roi 1,2,3", "--roi"),
    ("stats sample:cells --device fpga", "fpga"), ("info sample:cells --spacing 0,5mm", "--spacing"),
    ("info sample:cells --spacing 1mm --unit um", "--unit"), ("info sample:cells --time=-1", "--time"),
    ("info a.raw --raw-size 4x4", "--raw-type"), ("bench sample:cells", "--step"), ("ops nothing", "nothing"),
    ("run --each sample:cells -o d --format dcm", "dcm")])
def test_wrong_usage_exits_with_2_and_names_the_cause(cli, arguments, word):
    assert word in cli.refusal(*arguments.split(), status=2)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["b.nii.gz", "b.tif", "b.ome.tif", "b.nrrd", "b.mha", "b.mrc", "b.h5", "b.zarr"])
def test_a_result_replays_its_recipe_without_the_kernel_file(cli, name):
    np.save("a.npy", voxels())
    Path("private").mkdir()
    Path("private/kernel.txt").write_text("0;-1;1\r\n")
    cli.ok("run", "a.npy", "--step", "correlate:kernel=private/kernel.txt,border=replicate", "-o", name)
    Path("private/kernel.txt").unlink()
    same(cli.read("a.npy", "--recipe", name), difference(voxels()))
    provenance = cli.info(name)["provenance"]
    assert provenance == cli.info(".read.npy")["provenance"] and "private" not in json.dumps(provenance)
    assert "kernel=[0 -1 1]" in cli.ok("info", name).stdout


def test_recipes_as_files(cli):
    np.save("a.npy", voxels())
    Path("r.json").write_text(json.dumps({"format": "voxlens-recipe", "version": 1, "steps": [DIFFERENCE]}))
    same(cli.read("a.npy", "--recipe", "r.json"), difference(voxels()))
    Path("r.json").write_text("{")
    assert "r.json" in cli.refusal("stats", "a.npy", "--recipe", "r.json")
    assert "records no recipe" in cli.refusal("stats", "a.npy", "--recipe", "a.npy")


def test_values_that_do_not_fit_are_never_clipped(cli):
    np.save("a.npy", np.array([[-1, 0, 3]], "float32"))
    assert "--scale-to-fit" in cli.refusal("run", "a.npy", "-o", "a.png")
    assert not Path("a.png").exists()
    cli.ok("run", "a.npy", "-o", "a.png", "--scale-to-fit")
    same(cli.read("a.png"), np.array([[0, 16384, 65535]], "uint16"))


def test_a_batch_goes_on_after_a_bad_file_and_names_it(cli):
    np.save("a.npy", voxels())
    np.save("c.npy", voxels() // 2)
    Path("b.npy").write_bytes(b"junk")
    message = cli.refusal(*"run --each a.npy b.npy c.npy -o d --format tif".split(), "--step", DIFFERENCE)
    assert "1 of 3" in message and "b.npy" in message
    same(cli.read("d/c.tif"), difference(voxels() // 2))
    assert sorted(os.listdir("d")) == ["a.tif", "c.tif"]


@pytest.mark.parametrize("name", ["b.npy", "b.nii.gz", "b.tif", "b.png", "b.jpg", "b.mhd", "b.mrc", "b.h5"])
def test_a_full_disk_leaves_the_earlier_file(cli, name):
    np.save("a.npy", voxels((400, 400), "uint8"))
    Path(name).write_text("earlier")
    assert "--overwrite" in cli.refusal("run", "a.npy", "-o", name)
    message = cli.refusal("run", "a.npy", "-o", name, "--overwrite",
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert name in message
    assert (Path(name).read_text(), sorted(os.listdir())) == ("earlier", ["a.npy", name])


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_a_stopped_export_leaves_the_earlier_file(cli, how):
    np.lib.format.open_memmap("a.npy", "w+", "uint8", (512, 1024, 1024))
    Path("b.nii.gz").write_text("earlier")
    with subprocess.Popen([cli.program, *"run a.npy -o b.nii.gz --overwrite --memory 16M".split()]) as process:
        while not list(Path().glob(".voxlens-unfinished-*/*")):
            assert process.poll() is None
        getattr(process, how)()
    assert process.returncode != 0 and Path("b.nii.gz").read_text() == "earlier"
    assert how == "kill" or sorted(os.listdir()) == ["a.npy", "b.nii.gz"]
