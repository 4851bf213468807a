"""TIFF in its dialects, against tifffile and Pillow."""
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import same, voxels
from PIL import Image

GREY = {"photometric": "minisblack"}


def channels_first(rgb):
    return np.moveaxis(rgb, -1, 0)[None, :, None]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32", "float64"])
@pytest.mark.parametrize("options", [{}, {"byteorder": ">", "rowsperstrip": 7}, {"bigtiff": True, "tile": (16, 32)},
                                     {"compression": "zlib", "byteorder": ">", "rowsperstrip": 9}])
def test_strips_and_tiles_in_either_byte_order(cli, dtype, options):
    a = voxels((5, 40, 50), dtype)
    tifffile.imwrite("a.tif", a, **GREY, **options)
    same(cli.read("a.tif"), a)


@pytest.mark.parametrize("compression", ["lzw:2", "packbits", "zstd", "lzma"])
@pytest.mark.parametrize("layout", [["-s", "-p", "contig"], ["-t", "-w", "16", "-l", "16", "-p", "separate"]])
def test_colour_planar_and_interleaved(cli, compression, layout):
    a = voxels((40, 50, 3), "uint8")
    tifffile.imwrite("plain.tif", a)
    subprocess.run(["tiffcp", "-c", compression, *layout, "plain.tif", "a.tif"], check=True)
    same(cli.read("a.tif"), channels_first(a))


def test_jpeg_compression_is_turned_into_rgb(cli):
    tifffile.imwrite("plain.tif", np.full((32, 48, 3), (200, 90, 30), "uint8"))
    subprocess.run(["tiffcp", "-c", "jpeg:95", "-r", "16", "plain.tif", "a.tif"], check=True)
    np.testing.assert_allclose(cli.read("a.tif")[0, :, 0, 9, 9], (200, 90, 30), atol=2)


@pytest.mark.parametrize("compression", [None, "group4"])
def test_one_bit_becomes_a_mask(cli, compression):
    mask = voxels((9, 21), "uint8") > 100
    Image.fromarray(mask).save("a.tif", compression=compression)
    same(cli.read("a.tif"), mask.astype("uint8"))


def test_palette_gives_colours_unless_it_is_an_imagej_lookup_table(cli):
    a, palette = voxels((6, 7), "uint8"), voxels((3, 256), "uint8")
    tifffile.imwrite("a.tif", a, colormap=palette.astype("uint16") * 257)
    same(cli.read("a.tif"), palette[:, a][None, :, None])
    tifffile.imwrite("b.tif", a, colormap=palette.astype("uint16") * 257, imagej=True)
    same(cli.read("b.tif"), a)


@pytest.mark.parametrize("unit", ["micron", "um", "\\u00B5m"])
@pytest.mark.parametrize("one_directory", [False, True])
def test_imagej_hyperstack(cli, unit, one_directory):
    a = voxels((3, 4, 2, 6, 7))
    tifffile.imwrite("a.tif", a, imagej=True, resolution=(1 / 0.325, 4), truncate=one_directory, byteorder=">",
                     metadata={"axes": "TZCYX", "unit": unit, "spacing": 1.5})
    same(cli.read("a.tif"), a.swapaxes(1, 2))
    info = cli.info("a.tif")
    assert (info["spacing"], info["unit"]) == ([0.325, 0.25, 1.5], "um")


def test_imagej_signed_voxels_lose_their_offset(cli):
    a = voxels(dtype="int16")
    tifffile.imwrite("a.tif", (a.astype("int32") + 32768).astype("uint16"), imagej=True,
                     metadata={"axes": "ZYX", "cf": 0, "c0": -32768.0, "c1": 1.0})
    same(cli.read("a.tif"), a)


@pytest.mark.parametrize("order", ["TCZ", "TZC", "CTZ", "CZT", "ZTC", "ZCT"])
def test_ome_in_every_dimension_order(cli, order):
    a = voxels((3, 2, 4, 6, 7))
    sizes = {"PhysicalSizeX": 0.2, "PhysicalSizeY": 0.3, "PhysicalSizeZ": 900, "PhysicalSizeZUnit": "nm"}
    tifffile.imwrite("a.ome.tif", a.transpose(*map("TCZ".index, order), 3, 4), metadata={"axes": order + "YX", **sizes})
    same(cli.read("a.ome.tif"), a)
    assert cli.info("a.ome.tif")["spacing"] == pytest.approx([0.2, 0.3, 0.9])


def test_ome_series_are_offered(cli):
    with tifffile.TiffWriter("a.ome.tif") as file:
        file.write(voxels((8, 9)))
        file.write(voxels(), metadata={"axes": "ZYX"})
    assert "--series 1" in cli.refusal("info", "a.ome.tif")
    same(cli.read("a.ome.tif", "--series", 1), voxels())
    tifffile.imwrite("b.ome.tif", voxels((8, 9)))
    assert "no series '1'" in cli.refusal("info", "b.ome.tif", "--series", 1)


def test_ome_spread_over_files(cli):
    a = voxels((2, 6, 7))
    planes = "".join(f'<TiffData FirstC="{c}" IFD="0"><UUID FileName="c{c}.ome.tif">id{c}</UUID></TiffData>'
                     for c in range(2))
    for c in range(2):
        tifffile.imwrite(f"c{c}.ome.tif", a[c], metadata=None, description=(
            f'<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" UUID="id{c}"><Image><Pixels SizeC="2" '
            f'DimensionOrder="XYZCT" SizeX="7" SizeY="6" SizeZ="1" SizeT="1">{planes}</Pixels></Image></OME>'))
    same(cli.read("c1.ome.tif"), a[None, :, None])
    same(cli.read("."), a[None, :, None])
    Path("c0.ome.tif").unlink()
    assert "c0.ome.tif" in cli.refusal("info", "c1.ome.tif")


def test_thumbnails_and_pyramid_levels_are_not_slices(cli):
    a = voxels((5, 32, 32))
    with tifffile.TiffWriter("a.tif") as file:
        file.write(voxels((8, 8, 3), "uint8"), metadata=None)
        for plane in a:
            file.write(plane, metadata=None)
            file.write(plane[::2, ::2], subfiletype=1, metadata=None)
    same(cli.read("a.tif"), a)


def test_arrays_that_tifffile_spreads_over_pages_keep_their_axes(cli):
    a = voxels((5, 2, 6, 7))
    tifffile.imwrite("a.tif", a, metadata={"axes": "ZCYX"}, **GREY)
    same(cli.read("a.tif"), a.swapaxes(0, 1)[None])


def test_a_stack_that_tifffile_left_with_one_directory_is_not_taken_for_a_slice(cli):
    tifffile.imwrite("a.tif", voxels(), truncate=True, **GREY)
    assert "truncate" in cli.refusal("info", "a.tif")


def test_screen_resolution_is_no_calibration_but_centimetres_are(cli):
    tifffile.imwrite("a.tif", voxels(), resolution=(72, 72), resolutionunit="INCH")
    assert cli.info("a.tif")["unit"] == ""
    tifffile.imwrite("a.tif", voxels(), resolution=(20000, 10000), resolutionunit="CENTIMETER")
    info = cli.info("a.tif")
    assert (info["spacing"][:2], info["unit"]) == ([0.0005, 0.001], "mm")
    assert "no spacing between slices" in info["warnings"][0]


def test_our_tiff_is_an_imagej_hyperstack_with_adjoining_planes(cli):
    a = voxels((3, 2, 4, 6, 7))
    np.save("a.npy", a)
    cli.ok("run", "a.npy", "--spacing", "0.325x0.25x1.5um", "-o", "a.tif")
    with tifffile.TiffFile("a.tif") as file:
        same(file.asarray(), a.swapaxes(1, 2))
        assert (file.series[0].axes, file.imagej_metadata["spacing"], file.imagej_metadata["unit"]) == (
            "TZCYX", 1.5, "micron")
        assert np.divide(*file.pages[0].tags["XResolution"].value) == pytest.approx(1 / 0.325, rel=1e-8)
        assert set(np.diff([page.dataoffsets[0] for page in file.pages])) == {a[0, 0, 0].nbytes}


def test_our_ome_tiff(cli):
    a = voxels((3, 2, 4, 6, 7), "float32")
    np.save("a.npy", a)
    cli.ok("run", "a.npy", "--spacing", "0.325x0.25x1.5um", "-o", "a.ome.tif")
    with tifffile.TiffFile("a.ome.tif") as file:
        same(file.asarray(), a.swapaxes(1, 2))
        pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
        assert (file.series[0].axes, pixels["PhysicalSizeZ"], pixels["PhysicalSizeZUnit"]) == ("TZCYX", 1.5, "µm")


@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif"])
@pytest.mark.parametrize("samples", [3, 4])
def test_colour_pictures_stay_colour_pictures(cli, name, samples):
    a = voxels((6, 7, samples), "uint8")
    Image.fromarray(a).save("a.png")
    cli.ok("run", "a.png", "-o", name)
    same(np.asarray(Image.open(name)), a)
