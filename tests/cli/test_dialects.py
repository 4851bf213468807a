"""Files that bend their format's rules, as real programs write them."""
import gzip
import itertools
import json
import struct
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import pytest
import tifffile
from conftest import RAS, same, voxels, zarr_version_2

FILM = voxels((2, 3, 4, 6, 7))


def test_micro_manager_positions_come_from_their_own_files(cli):
    images = "".join(f'<Image Name="Pos{p}"><Pixels DimensionOrder="XYCZT" SizeX="7" SizeY="6" SizeZ="4">'
                     f'<TiffData PlaneCount="4"><UUID FileName="p{p}.ome.tif">urn:{p}</UUID></TiffData>'
                     '</Pixels></Image>' for p in range(2))
    Path("s").mkdir()
    for p, xml in enumerate([images, '<BinaryOnly MetadataFile="p0.ome.tif" UUID="urn:0"/>']):
        tifffile.imwrite(f"s/p{p}.ome.tif", FILM[0, p], photometric="minisblack", metadata=None,
                         description=f'<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">{xml}</OME>')
    for source, p in itertools.product(["s", "s/p0.ome.tif", "s/p1.ome.tif"], range(2)):
        same(cli.read(source, "--series", p), FILM[0, p])
    same(cli.read("s", "--series", "Pos1"), FILM[0, 1])


@pytest.mark.parametrize("unit, warns", [("um", False), ("micron", True)])
def test_imagej_unit_over_pixels_a_centimetre(cli, unit, warns):
    tifffile.imwrite("a.tif", FILM[0, 0, 0], resolution=(20000, 10000), resolutionunit="CENTIMETER", metadata=None,
                     description=f"ImageJ=1.51s\nunit={unit}\nspacing=2\n")
    info = cli.info("a.tif")
    assert (info["spacing"], info["unit"], bool(info["warnings"])) == (pytest.approx([0.5, 1, 2]), "um", warns)


def test_palettes_of_8_bit_entries_and_over_16_bit_values(cli):
    a = FILM[0, 0, 0]
    tifffile.imwrite("a.tif", a.astype("u1"), photometric="palette",
                     colormap=np.tile(np.arange(256, dtype="u2"), (3, 1)))
    same(cli.read("a.tif"), a.astype("u1"))
    tifffile.imwrite("b.tif", a, photometric="palette", colormap=np.tile(np.arange(65536, dtype="u2"), (3, 1)))
    same(cli.read("b.tif"), a)


@pytest.mark.parametrize("axes", ["TZYXC", "YXZCT", "CTYXZ", "TCZXY", "TCZYX"])
@pytest.mark.parametrize("options", [dict(photometric="minisblack"), dict(compression="zlib")])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tifffile_axes_in_any_order_even_as_colours(cli, axes, options):
    tifffile.imwrite("a.tif", FILM.transpose(["TCZYX".index(axis) for axis in axes]), metadata=dict(axes=axes),
                     **options)
    same(cli.read("a.tif"), FILM)


def test_tifffiles_fourth_plane_is_no_alpha(cli):
    tifffile.imwrite("a.tif", FILM[0, 0], photometric="rgb", planarconfig="separate")
    same(cli.read("a.tif", "--step", "threshold:above=30000")[0, :, 0] > 0, FILM[0, 0] > 30000)


@pytest.mark.parametrize("dtype, top, warns", [("i1", 9, True), ("f8", 9, True), ("u4", 2**24 + 1, True),
                                               ("u4", 2**24, False), ("i2", 9, False)])
def test_an_export_says_when_imagej_would_misread_it(cli, dtype, top, warns):
    np.save("a.npy", np.array([[0, top]] * 2, dtype))
    assert ("ImageJ" in cli.ok("run", "a.npy", "-o", "a.tif").stderr) == warns


def test_a_stack_of_16_bit_colours_is_exported_as_planes(cli):
    tifffile.imwrite("a.tif", np.moveaxis(FILM[0], 0, -1), photometric="rgb")
    cli.ok("run", "a.tif", "-o", "b.tif")
    same(tifffile.imread("b.tif"), FILM[0].swapaxes(0, 1))


def mrc_bytes(array, changes):
    mrcfile.write("a.mrc", array, voxel_size=2.0, overwrite=True)
    whole = bytearray(Path("a.mrc").read_bytes())
    for offset, layout, *values in changes:
        struct.pack_into(layout, whole, offset, *values)
    return whole


def test_old_mrc_has_unsigned_bytes_and_its_origin_where_the_mark_is_now(cli):
    a = voxels(dtype="uint8")
    Path("a.mrc").write_bytes(mrc_bytes(a.view("i1"), [(76, "<2f", 0, 255), (108, "<i", 0),
                                                       (196, "<6h3f", 1, 520, 0, 0, 0, 0, 30, 10, 20)]))
    same(cli.read("a.mrc"), a)
    assert cli.info("a.mrc")["origin"] == [10, 20, 30]
    Path("a.mrc").write_bytes(mrc_bytes(a.view("i1"), [(76, "<2f", 0, 0), (108, "<i", 0)]))
    assert "signed" in cli.info("a.mrc")["warnings"][0]
    Path("a.mrc").write_bytes(mrc_bytes(a.view("i1"), [(196, "<6f", 1, 2, 3, 0, 0, 70)]))
    assert cli.info("a.mrc")["origin"] == [1, 2, 3]


def test_maps_may_be_gzipped_and_keep_their_start_indices(cli):
    a = voxels(dtype="float32")
    Path("a.map.gz").write_bytes(gzip.compress(mrc_bytes(a, [(16, "<3i", -4, 10, 20), (64, "<3i", 3, 1, 2),
                                                             (28, "<3i3f", 9, 9, 9, 18, 18, 18)])))
    same(cli.read("a.map.gz"), a)
    cli.ok("run", "a.map.gz", "-o", "b.ccp4")
    assert struct.unpack_from("<3i", Path("b.ccp4").read_bytes(), 16) == (-4, 10, 20)
    assert cli.info("b.ccp4")["origin"] == [20, 40, -8]


def test_zarr_with_unannounced_folders_nan_and_named_axes(cli):
    array = zarr_version_2("array", "a.zarr", shape=(6, 7, 3), chunks=(4, 4, 2), dtype="u2", dimension_separator="/")
    array[:] = np.moveaxis(FILM[0, :, 0], 0, -1)
    array.attrs.update(_ARRAY_DIMENSIONS=["y", "x", "channel"], gain=[float("nan"), -float("inf")], note='a \\" NaN')
    header = json.loads(Path("a.zarr/.zarray").read_text())
    del header["dimension_separator"]
    Path("a.zarr/.zarray").write_text(json.dumps(header))
    same(cli.read("a.zarr"), FILM[:1, :, :1])


def test_hdf5_with_lzf_and_labelled_dimensions(cli):
    a = FILM[:, :1, :1].repeat(9, 4)
    with h5py.File("a.h5", "w") as file:
        data = file.create_dataset("a", data=a[:, 0, 0], compression="lzf", shuffle=True)
        for dimension, label in zip(data.dims, ["time", "Y", "X"]):
            dimension.label = label
    same(cli.read("a.h5"), a)


@pytest.mark.parametrize("binary", [False, True])
def test_vtk_arrays_are_chosen_by_name(cli, binary):
    def values(numbers, dtype):
        return np.array(numbers, dtype).tobytes() + b"\n" if binary else " ".join(map(str, numbers)).encode() + b"\n"

    Path("a.vtk").write_bytes(
        b"# vtk DataFile Version 5.1\ntitle\n" + (b"BINARY" if binary else b"ASCII") + b"\nDATASET STRUCTURED_POINTS\n"
        b"FIELD FieldData 2\nTIME 1 1 double\n" + values([10], ">f8") + b"Name 1 1 string\n" + b"\xc4" * binary
        + b"scan\n"
        b"DIMENSIONS 2 2 1\nPOINT_DATA 4\n"
        b"COLOR_SCALARS Mask 1\n" + values([0, 1, 10, 255] if binary else [0, 0.00392157, 0.0392157, 1], "u1")
        + b"METADATA\nINFORMATION 0\n\nFIELD FieldData 2\nA 1 4 short\n" + values([10, 2, 3, 4], ">i2")
        + b"Density 1 4 float\n" + values([0.5, 2, 3, 4], ">f4"))
    same(cli.read("a.vtk"), np.array([[0, 1], [10, 255]], "u1"))
    assert "'Mask', 'A', 'Density'" in cli.info("a.vtk")["warnings"][0]
    same(cli.read("a.vtk", "--dataset", "Density"), np.array([[0.5, 2], [3, 4]], "f4"))


@pytest.mark.parametrize("old, new, key, want", [
    (b"(0.5,0,0)", b"(-0.5,0,0)", "direction", [-1, 0, 0, 0, 1, 0, 0, 0, 1]),
    (b"(-2,5,10)", b"(0,0,0)", "origin", [0, 0, 0]),
    (b"\nspace origin", b'\nspace units: "um" "um" "um"\nspace origin', "unit", "um"),
    (b"(0.5,0,0) (0,0.5,0) (0,0,0.5)\nspace origin: (-2,5,10)", b"(1,0,0) (0,1,0) (0,0,1)", "spacing", [1, 1, 1])])
def test_any_change_to_a_header_wins_over_the_record(cli, old, new, key, want):
    Path("a.nrrd").write_bytes(b"NRRD0004\ntype: uint8\ndimension: 3\nspace dimension: 3\nsizes: 2 2 2\nencoding: raw\n"
                               b"space directions: (0.5,0,0) (0,0.5,0) (0,0,0.5)\nspace origin: (-2,5,10)\n\nabcdefgh")
    cli.ok("run", "a.nrrd", "-o", "b.nrrd")
    whole = Path("b.nrrd").read_bytes()
    assert old in whole
    Path("b.nrrd").write_bytes(whole.replace(old, new, 1))
    assert cli.info("b.nrrd")[key] == want


def test_a_nifti_whose_space_was_changed_or_removed_wins_over_the_record(cli):
    image = nibabel.Nifti1Image(voxels().T, RAS)
    image.set_sform(RAS, 4)
    nibabel.save(image, "a.nii")
    cli.ok("run", "a.nii", "-o", "b.nii")
    for code in 1, 0:
        whole = bytearray(Path("b.nii").read_bytes())
        struct.pack_into("<2h", whole, 252, code, code)
        Path("c.nii").write_bytes(whole)
        cli.ok("run", "c.nii", "-o", "d.nii", "--overwrite")
        assert nibabel.load("d.nii").header["sform_code"] == code
