"""Memory budgets, OME-Zarr against zarr-python, resuming, and MPI ranks on one machine."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import numcodecs
import numpy as np
import pytest
import zarr
from conftest import same, unsanitized, voxels, zarr_version_2

STEPS = ["--step", "dilate:shape=box,radius=2x3x4,border=wrap"]
ZARR3 = os.environ.get("VOXLENS_ZARR3_PYTHON")
ANOTHER_DEVICE = {"POCL_DEVICES": "basic", "OCL_ICD_VENDORS": "pocl.icd"}
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
          "--mca", "pml", "ob1", "--mca", "btl_vader_single_copy_mechanism", "none"]
if shutil.which("orted"):  # Open MPI 4 would look for ssh.
    MPIRUN += ["--mca", "plm", "isolated"]


def dilated(a):
    for axis, reach in enumerate([4, 3, 2]):
        a = np.max([np.roll(a, shift, axis) for shift in range(-reach, reach + 1)], 0)
    return a


def files_of(store):
    return {path.relative_to(store): path.read_bytes() for path in Path(store).rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["a.npy", "a.nii", "a.nrrd", "a.mhd", "a.tif", "a.h5", "a.zarr", "a/s##.tif"])
def test_a_volume_larger_than_the_budget_gives_the_same_voxels(cli, name):
    a = voxels((70, 150, 260))
    np.save("in.npy", a)
    cli.ok("run", "in.npy", "-o", name, "--memory", "2M")
    same(cli.read(name.split("/")[0], *STEPS, "--memory", "2M"), dilated(a))


@pytest.mark.parametrize("name", ["b.npy", "b.nii", "b.nii.gz", "b.nrrd", "b.nhdr", "b.tif", "b.ome.tif", "b.h5"])
@pytest.mark.parametrize("steps", [[], STEPS, ["--step", "crop:y=20,z=10,height=30,depth=40"]])
def test_the_recorded_hash_is_that_of_the_whole_input_however_it_was_read(cli, name, steps):
    np.save("a.npy", voxels((70, 150, 260)))
    cli.ok("run", "a.npy", "-o", "loaded.zarr")
    cli.ok("run", "a.npy", *steps, "-o", name, "--memory", "2M")
    assert cli.info(name)["provenance"]["input_hash"] == cli.info("loaded.zarr")["provenance"]["input_hash"]


@unsanitized
@pytest.mark.parametrize("name", ["b.npy", "b.nii", "b.tif", "b.mrc"])
def test_loading_takes_little_more_than_the_voxels_and_streaming_little_more_than_the_budget(cli, name):
    size = np.lib.format.open_memmap("a.npy", "w+", "uint16", (256, 512, 512)).nbytes
    idle = cli.peak_bytes("run", "sample:cells", "-o", "idle.npy")
    assert cli.peak_bytes("run", "a.npy", "-o", name, "--memory", "16M") - idle < 16 << 20
    assert 0.8 * size < cli.peak_bytes("run", name, "-o", "c.npy") - idle < 1.2 * size
    for path in Path().iterdir():
        path.unlink()


@pytest.mark.parametrize("options", [
    {"compressor": numcodecs.Blosc("zstd", shuffle=2)}, {"compressor": numcodecs.Zstd(), "order": "F"},
    {"compressor": numcodecs.GZip(), "dimension_separator": "/"}, {"compressor": None, "dtype": ">u2"}])
def test_we_read_zarr_pythons_ome_zarr(cli, options):
    a = voxels((2, 9, 10, 11))
    a[0, :4, :4, :4] = 7
    group = zarr_version_2("group", "a.zarr")
    chunks = (2, 4, 4, 4) if "order" in options else (1, 4, 4, 4)
    options = {"dtype": "u2", "write_empty_chunks": False, **options}
    zarr_version_2("array", "a.zarr/s0", shape=a.shape, chunks=chunks, fill_value=7, **options)[:] = a
    axes = [{"name": "c", "type": "channel"}] + [{"name": n, "type": "space", "unit": "nanometer"} for n in "zyx"]
    moves = [{"type": "scale", "scale": [1, 30, 5, 4]}, {"type": "translation", "translation": [0, 3, 2, 1]}]
    group.attrs["multiscales"] = [
        {"version": "0.4", "axes": axes, "datasets": [{"path": "s0", "coordinateTransformations": moves}]}]
    same(cli.read("a.zarr"), a[None])
    info = cli.info("a.zarr")
    assert (info["spacing"], info["origin"], info["unit"]) == ([4, 5, 30], [1, 2, 3], "nm")


def test_zarr_python_reads_our_pyramid(cli):
    a = voxels((6, 300, 600))
    np.save("a.npy", a)
    cli.ok("run", "a.npy", "--spacing", "1x1x2um", "-o", "a.zarr")
    group = zarr.open_group("a.zarr", mode="r")
    multiscale = group.attrs["multiscales"][0]
    same(group["0"][:], a)
    same(group["1"][:], np.floor(a.reshape(6, 150, 2, 300, 2).mean((2, 4)) + 0.5).astype("uint16"))
    assert [d["coordinateTransformations"][0]["scale"] for d in multiscale["datasets"]] == [[2, 1, 1], [2] * 3, [4] * 3]
    assert (multiscale["version"], multiscale["axes"][0]["unit"]) == ("0.4", "micrometer")


def test_a_lost_or_cut_chunk_is_named(cli):
    np.save("a.npy", voxels((6, 10, 200)))
    cli.ok("run", "a.npy", "-o", "a.zarr")
    chunk = Path("a.zarr/0/0/0/1")
    chunk.write_bytes(chunk.read_bytes()[:-9])
    assert str(chunk) in cli.refusal("info", "a.zarr")
    chunk.unlink()
    assert "missing" in cli.refusal("info", "a.zarr")


def test_only_a_zarr_store_is_overwritten(cli):
    Path("a.zarr").mkdir()
    Path("a.zarr/thesis.txt").write_text("precious")
    assert "not a Zarr store" in cli.refusal("run", "sample:cells", "-o", "a.zarr", "--overwrite")
    np.save("a.npy", voxels())
    cli.ok("run", "sample:cells", "-o", "b.zarr")
    cli.ok("run", "a.npy", "-o", "b.zarr/", "--overwrite")
    same(cli.read("b.zarr"), voxels())
    assert Path("a.zarr/thesis.txt").exists() and not Path("b.zarr.partial").exists()


def test_version_3_shards(cli):
    a = voxels((4, 6))
    chunks = [numcodecs.Zstd().encode(a[y:y + 2, x:x + 3].T.tobytes()) for y in (0, 2) for x in (0, 3)]
    index = np.array([[64 + sum(map(len, chunks[:i])), len(chunks[i])] for i in range(3)] + [[-1, -1]], "<i8")
    Path("a.zarr/c/0").mkdir(parents=True)
    Path("a.zarr/c/0/0").write_bytes(index.tobytes() + b"".join(chunks))
    plain = {"name": "bytes", "configuration": {"endian": "little"}}
    inner = [{"name": "transpose", "configuration": {"order": [1, 0]}}, plain, {"name": "zstd"}]
    Path("a.zarr/zarr.json").write_text(json.dumps({
        "zarr_format": 3, "node_type": "array", "shape": [4, 6], "data_type": "uint16", "fill_value": 9,
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [4, 6]}},
        "chunk_key_encoding": {"name": "default"}, "codecs": [{"name": "sharding_indexed", "configuration": {
            "chunk_shape": [2, 3], "codecs": inner, "index_codecs": [plain], "index_location": "start"}}]}))
    a[2:, 3:] = 9
    same(cli.read("a.zarr"), a)


@pytest.mark.skipif(not ZARR3, reason="VOXLENS_ZARR3_PYTHON does not name a Python with zarr 3")
@pytest.mark.parametrize("options", ["", "shards=(8, 8, 8)", "compressors=zarr.codecs.GzipCodec()",
                                     "shards=(4, 8, 12), compressors=zarr.codecs.BloscCodec()"])
def test_zarr_python_3_in_both_directions(cli, options):
    np.save("a.npy", voxels((9, 10, 11)))
    cli.ok("run", "a.npy", "-o", "ours.zarr")
    axes = [{"name": n, "type": "space", "unit": "micrometer"} for n in "zyx"]
    datasets = [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [3, 2, 1]}]}]
    ome = {"version": "0.5", "multiscales": [{"axes": axes, "datasets": datasets}]}
    subprocess.run([ZARR3, "-c", f"import zarr; group = zarr.create_group('a.zarr', attributes={dict(ome=ome)});"
                    f"group.create_array('0', data=zarr.open('ours.zarr/0')[:], chunks=(4, 4, 4), {options})"],
                   check=True)
    same(cli.read("a.zarr"), voxels((9, 10, 11)))
    assert cli.info("a.zarr")["spacing"] == [1, 2, 3]


def test_a_killed_run_resumes_to_the_same_store_unless_something_changed(cli):
    a = voxels((256, 256, 384))
    np.save("a.npy", a)
    np.save("other.npy", a // 2)
    job = ["run", "a.npy", *STEPS, "--memory", "8M", "-o"]
    cli.ok(*job, "whole.zarr")
    with subprocess.Popen([cli.program, *job, "b.zarr"]) as process:
        while not Path("b.zarr.partial/0/2").exists():
            assert process.poll() is None
        process.kill()
    assert not Path("b.zarr").exists()
    assert "unfinished" in cli.refusal("info", "b.zarr.partial")
    assert "--resume" in cli.refusal(*job, "b.zarr")
    assert "recipe has changed" in cli.refusal(*job, "b.zarr", "--resume", *STEPS)
    assert "input has changed" in cli.refusal("run", "other.npy", *job[2:], "b.zarr", "--resume")
    written = Path("b.zarr.partial/0/0/0/0").stat().st_mtime_ns
    Path("b.zarr.partial/0/1/0/0").write_bytes(b"")
    elsewhere = cli.ok(*job, "b.zarr", "--resume", env={**os.environ, **ANOTHER_DEVICE})
    assert "was begun on" in elsewhere.stderr and "last bits" in elsewhere.stderr
    assert files_of("b.zarr") == files_of("whole.zarr")
    assert Path("b.zarr/0/0/0/0").stat().st_mtime_ns == written


@pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")
@pytest.mark.parametrize("ranks", [2, 3])
def test_ranks_give_the_same_store_and_statistics(cli, ranks):
    def shared(*args, before=()):
        return subprocess.run([*MPIRUN, "-n", str(ranks), *before, cli.program, *args], capture_output=True, text=True,
                              timeout=200)

    np.save("a.npy", voxels((70, 150, 300)))
    cli.ok("run", "a.npy", "-o", "a.zarr")
    cli.ok("run", "a.zarr", *STEPS, "-o", "alone.zarr")
    done = shared("run", "a.zarr", *STEPS, "-o", "shared.zarr")
    if "has no MPI" in done.stderr:
        pytest.skip("built without MPI")
    assert done.returncode == 0, done.stderr
    assert files_of("shared.zarr") == files_of("alone.zarr")
    assert json.loads(shared("stats", "a.zarr", *STEPS, "--json").stdout) == pytest.approx(cli.stats("a.zarr", *STEPS))
    second_elsewhere = ["sh", "-c", '[ $OMPI_COMM_WORLD_RANK = 1 ] && export POCL_DEVICES=basic; exec "$@"', "-"]
    assert "different devices" in shared("stats", "a.zarr", "--device", "cpu", before=second_elsewhere).stderr
    assert "different devices" not in done.stderr
    Path("a.zarr/0/1/0/0").unlink()
    assert "is missing" in shared("run", "a.zarr", "-o", "failed.zarr").stderr
    assert not Path("failed.zarr").exists()
