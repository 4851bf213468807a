"""Where images lie, what their values mean and how they were taken, in files that other programs write and read."""
import csv
import io
import html
import json
from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile
import zarr
from conftest import RAS, same, voxels
from PIL import Image

ATLAS = np.zeros((6, 20, 20), "u2")
ATLAS[1:5, 4:10, 4:16], ATLAS[1:5, 10:16, 4:16] = 2, 40
FILM = voxels((3, 2, 4, 6, 7), "uint8")


def nifti(name, zyx, affine=RAS, intent="none"):
    image = nibabel.Nifti1Image(zyx.T, affine)
    image.header.set_intent(intent)
    nibabel.save(image, name)
    return name


def table(cli, *args):
    return list(csv.DictReader(io.StringIO(cli.ok("measure", *args).stdout)))


def film():
    tifffile.imwrite("film.ome.tif", FILM, metadata={
        "axes": "TCZYX", "TimeIncrement": 1500, "TimeIncrementUnit": "ms",
        "Channel": {"Name": ["DAPI µ", html.escape('a<b> & "c"')], "Color": [65535, -16776961]}})
    return "film.ome.tif"


def test_a_mask_in_another_storage_order_measures_the_same_place_in_silence(cli):
    grey = voxels(ATLAS.shape)
    nibabel.save(nibabel.load(nifti("mask.nii", ATLAS)).as_reoriented([[2, -1], [0, 1], [1, -1]]), "turned.nii")
    done = cli.ok("stats", nifti("grey.nii", grey), "--mask", "turned.nii", "--json")
    assert (json.loads(done.stdout)["mean"], done.stderr) == (pytest.approx(grey[ATLAS > 0].mean()), "")
    means = [float(row["mean"]) for row in table(cli, "turned.nii", "--intensity", "grey.nii")]
    assert means == pytest.approx([grey[ATLAS == label].mean() for label in (2, 40)])
    same(cli.read("turned.nii", "--step", "resample:like=grey.nii"), ATLAS)


def test_content_and_align_are_recorded_and_replayed(cli):
    shifted = RAS.copy()
    shifted[:3, 3] += 3 * RAS[:3, 0]
    job = [nifti("atlas.nii", ATLAS), "--step", "mask:with=" + nifti("mask.nii", ATLAS, shifted), "--step", "resample"]
    assert "--align" in cli.ok("run", *job, "-o", "plain.nii").stderr
    assert cli.ok("run", *job, "--content", "labels", "--align", "space", "-o", "out.nii").stderr == ""
    assert nibabel.load("out.nii").header.get_intent()[0] == "label"
    same(cli.read("atlas.nii", "--recipe", "out.nii"), cli.read("out.nii"))
    assert set(np.unique(cli.read("out.nii"))) == {0, 2, 40}


def test_intensities_come_from_the_input_or_a_chosen_stage(cli):
    np.save("spot.npy", np.array([[0, 0, 0, 90, 70]], "u1"))
    job = ["spot.npy", "--step", "arithmetic:number=1", "--step", "flip", "--step", "threshold:above=5"]
    assert [table(cli, *job, *flags)[0]["mean"] for flags in ([], ["--align", "index"], ["--intensity", "step1"])] == [
        "80", "80", "81"]
    assert "step9" in cli.refusal("measure", *job, "--intensity", "step9")


def test_files_that_are_stacked_for_measuring_give_a_warning(cli):
    for name in "ab":
        tifffile.imwrite(name + ".tif", ATLAS[2])
    assert "stacked" in cli.ok("measure", "a.tif", "b.tif").stderr
    assert cli.ok("measure", "a.tif").stderr == ""


def test_a_replay_warns_of_another_second_image(cli):
    np.save("in.npy", ATLAS)
    np.save("ref.npy", ATLAS)
    cli.ok("run", "in.npy", "--step", "arithmetic:with=ref.npy", "-o", "out.tif")
    assert cli.ok("stats", "in.npy", "--recipe", "out.tif").stderr == ""
    np.save("ref.npy", ATLAS + 1)
    assert "ref.npy is not the image" in cli.ok("stats", "in.npy", "--recipe", "out.tif").stderr


def test_a_guess_that_decides_the_result_does_not_depend_on_the_memory(cli):
    labels = np.zeros((40, 700, 700), "u1")
    labels[1:4, 2:5, 2:8] = [1, 1, 1, 1, 2, 2]
    np.save("few.npy", labels)
    job = ["few.npy", "--step", "erode:perobject=true"]
    assert cli.stats(*job, "--memory", "32M") == cli.stats(*job) == cli.stats(*job, "--content", "labels")


@pytest.mark.parametrize("extension", ["png", "tif", "bmp"])
def test_a_palette_read_as_labels_gives_its_indices(cli, extension):
    picture = Image.fromarray(ATLAS[2].astype("u1"), "P")
    picture.putpalette(voxels((256, 3), "uint8").tobytes())
    picture.save("in." + extension)
    same(cli.read("in." + extension, "--content", "labels"), ATLAS[2].astype("u1"))
    assert "--content labels" in cli.ok("measure", "in." + extension).stderr


@pytest.mark.parametrize("extension", ["tif", "ome.tif", "zarr", "nii", "nrrd", "mha", "h5", "npy"])
def test_time_step_and_channels_survive_every_format(cli, extension):
    cli.ok("run", film(), "--step", "flip", "-o", "out." + extension)
    info = cli.info("out." + extension)
    assert (info["time_step"], info["channel_names"], info["channel_colours"]) == (
        1.5, ["DAPI µ", 'a<b> & "c"'], ["#0000FF", "#FF0000"])
    alone = cli.info("out." + extension, "--channel", 1, "--time", 0)
    assert (alone["time_step"], alone["channel_names"]) == (None, ['a<b> & "c"'])


def test_exports_put_the_acquisition_where_other_programs_look(cli):
    for name in "out.tif", "out.ome.tif", "out.zarr", "out.nii", "out.nhdr", "other.mhd":
        cli.ok("run", film(), "--time-step", "2min", "-o", name)
    imagej = tifffile.TiffFile("out.tif").imagej_metadata
    assert (imagej["finterval"], imagej["Labels"][:3]) == (120, ["DAPI µ", 'a<b> & "c"', "DAPI µ"])
    assert [table[:, 255].tolist() for table in imagej["LUTs"]] == [[0, 0, 255], [255, 0, 0]]
    pixels = tifffile.xml2dict(tifffile.TiffFile("out.ome.tif").ome_metadata)["OME"]["Image"]["Pixels"]
    assert (pixels["TimeIncrement"], pixels["Channel"][1]["Color"]) == (120, -16776961)
    attributes = zarr.open("out.zarr").attrs
    assert attributes["multiscales"][0]["datasets"][0]["coordinateTransformations"][0]["scale"][0] == 120
    assert attributes["omero"]["channels"][0]["label"] == "DAPI µ"
    header = nibabel.load("out.nii").header
    assert (header.get_zooms()[3], header.get_xyzt_units()[1]) == (120, "sec")
    assert "spacings: nan nan nan nan 120" in Path("out.nhdr").read_text()
    assert "ElementSpacing = 1 1 1 120" in Path("other.mhd").read_text()


def test_the_acquisition_is_read_from_other_programs_files(cli):
    ramp = np.arange(256, dtype="u1")
    tifffile.imwrite("fiji.tif", FILM.swapaxes(1, 2), imagej=True, byteorder=">", metadata={
        "axes": "TZCYX", "finterval": 2, "tunit": "min", "Labels": ["α", "β"] * 12,
        "LUTs": [np.stack([ramp, 0 * ramp, ramp]), np.stack([0 * ramp, ramp, 0 * ramp])]})
    info = cli.info("fiji.tif")
    assert (info["time_step"], info["channel_names"], info["channel_colours"]) == (
        120, ["α", "β"], ["#FF00FF", "#00FF00"])
    assert cli.info("fiji.tif", "--axes", "tzc")["time_step"] == 120
    tifffile.imwrite("stamps.ome.tif", FILM[:, 0, 0], metadata={"axes": "TYX", "Plane": {"DeltaT": [1, 4, 7]}})
    assert (cli.info("stamps.ome.tif")["time_step"], cli.info("stamps.ome.tif")["channel_names"]) == (3, [""])
    bold = nibabel.Nifti1Image(FILM[:, 0].T, RAS)
    bold.header["pixdim"][4] = 720
    nibabel.save(bold, "unitless.nii")
    bold.header.set_xyzt_units("mm", "msec")
    nibabel.save(bold, "bold.nii")
    assert (cli.info("bold.nii")["time_step"], cli.info("unitless.nii")["time_step"]) == (0.72, None)


def test_a_slicer_segmentation_is_labels_whose_names_travel(cli):
    header = "NRRD0004\ntype: ushort\ndimension: 3\nsizes: 20 20 6\nendian: little\nencoding: raw\n"
    for index, (label, name) in enumerate([(2, "Liver"), (40, "Left kidney")]):
        header += f"Segment{index}_LabelValue:={label}\nSegment{index}_Name:={name}\n"
    Path("organs.seg.nrrd").write_bytes(header.encode() + b"\n" + ATLAS.tobytes())
    for name in "out.zarr", "out.tif":
        cli.ok("run", "organs.seg.nrrd", "--step", "bin", "-o", name)
        info = cli.info(name)
        assert (info["content"], info["label_names"]) == ("labels", {"2": "Liver", "40": "Left kidney"})
    cli.ok("run", "organs.seg.nrrd", "--step", "label", "-o", "new.tif")
    assert cli.info("new.tif")["label_names"] == {}
