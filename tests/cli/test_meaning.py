"""Where images lie, what their values mean and how they were taken, in files that other programs write and read."""
import csv
import html
import io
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
    np.save("grey.npy", voxels(ATLAS[2].shape))
    assert cli.stats("grey.npy", "--mask", "in." + extension)["count"] == np.count_nonzero(ATLAS[2])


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


def test_steps_that_lead_back_to_the_inputs_grid_measure_its_own_voxels(cli):
    np.save("grey.npy", voxels(ATLAS.shape) % 100 + 1000 * (ATLAS > 0).astype("u2"))
    job = ["grey.npy", "--step", "bin", "--step", "threshold", "--step", "resample:like=input"]
    assert table(cli, *job) == table(cli, *job, "--intensity", "grey.npy")


def test_labels_that_are_blended_or_computed_on_the_way_give_a_warning(cli):
    np.save("atlas.npy", ATLAS)

    def warnings(*steps):
        return cli.ok("stats", "atlas.npy", *[word for step in steps for word in ("--step", step)]).stderr

    assert "--content" in warnings("threshold:above=0", "resample:spacing=0.7", "mask:mask=this,with=input")
    assert "count as one" in warnings("arithmetic:op=add,number=0,type=uint8", "removeobjects")
    assert "each of its values" in warnings("gaussian", "erode:perobject=true")
    assert warnings("flip", "resample:like=input") == ""


def test_each_channel_is_a_mask_or_labels_on_its_own(cli):
    mask = (ATLAS > 0).astype("u2")
    speckled = mask.copy()
    speckled[0, 0, 0] = 1
    np.save("two.npy", np.stack([ATLAS, speckled]))
    same(cli.read("two.npy", "--step", "removeobjects:smaller=300"), np.stack([0 * ATLAS, mask])[None])


def test_watershed_parts_a_thick_slice_alike_on_every_axis(cli):
    y, x = np.mgrid[:30, :50]
    discs = ((np.hypot(x - 16, y - 15) < 10) | (np.hypot(x - 33, y - 15) < 10)).astype("u1")
    for axis in range(3):
        affine = np.diag([5 if 2 - along == axis else 0.5 for along in range(3)] + [1])
        assert len(table(cli, nifti("in.nii", np.expand_dims(discs, axis), affine), "--step", "watershed")) == 2


def test_a_namesake_of_a_second_image_gives_a_warning(cli):
    Path("old.json").write_text('{"format": "voxlens-recipe", "version": 1, "steps": ["mask:with=gone/m.npy"]}')
    np.save("m.npy", ATLAS)
    assert "gone/m.npy is gone" in cli.ok("stats", "m.npy", "--recipe", "old.json").stderr
    cli.ok("run", "m.npy", "--spacing", "1um", "-o", "grid.tif")
    cli.ok("run", "m.npy", "--spacing", "1um", "--step", "resample:like=grid.tif", "-o", "out.tif")
    cli.ok("run", "m.npy", "--spacing", "2um", "-o", "grid.tif", "--overwrite")
    assert "is not the image" in cli.ok("stats", "m.npy", "--spacing", "1um", "--recipe", "out.tif").stderr


def test_second_images_that_may_not_meet_as_meant_give_a_warning(cli):
    np.save("atlas.npy", ATLAS)
    np.save("film.npy", np.stack([ATLAS, ATLAS])[:, None])
    flipped = ["stats", "atlas.npy", "--step", "flip", "--mask", "atlas.npy"]
    assert "--align space" in cli.ok(*flipped).stderr
    assert cli.ok(*flipped, "--align", "space").stderr == ""
    assert "only the first" in cli.ok("measure", "atlas.npy", "--intensity", "film.npy").stderr
    masked = ["stats", nifti("atlas.nii", ATLAS), "--mask", "atlas.nii"]
    assert "only the middle" in cli.ok(*masked, "--step", "project").stderr
    assert "the input's alone" in cli.ok(*masked, "--spacing", "1mm").stderr


def test_a_mask_that_another_program_has_filled_with_labels_gives_a_warning(cli):
    cli.ok("run", nifti("in.nii", ATLAS), "--step", "threshold", "-o", "mask.nii")
    mask = nibabel.load("mask.nii")
    nibabel.save(nibabel.Nifti1Image(ATLAS.T, mask.affine, mask.header), "edited.nii")
    assert cli.ok("measure", "mask.nii").stderr == ""
    assert "several values" in cli.ok("measure", "edited.nii").stderr
