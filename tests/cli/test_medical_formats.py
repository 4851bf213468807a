"""NIfTI, NRRD, MetaImage and MRC, against nibabel and mrcfile and against headers as other programs write them."""
import gzip
import zlib
from pathlib import Path

import mrcfile
import nibabel as nib
import numpy as np
import pytest
from conftest import DIRECTION, ORIGIN, RAS, SPACING, assert_oblique, same, turn, voxels


def oblique(a=None):
    nib.Nifti1Image((voxels() if a is None else a).T, RAS).to_filename("in.nii")
    return "in.nii"


@pytest.mark.parametrize("kind,name", [(nib.Nifti1Image, "a.nii"), (nib.Nifti2Image, "a.nii.gz"),
                                       (nib.Nifti1Pair, "a.hdr"), (nib.Nifti1Pair, "a.img")])
@pytest.mark.parametrize("order", "<>")
def test_nifti_opens_with_its_affine(cli, kind, name, order):
    header = kind.header_class(endianness=order)
    header.set_data_dtype("uint16")
    kind(voxels().T, RAS, header).to_filename(name)
    same(cli.read(name), voxels())
    assert_oblique(cli.info(name))


def test_nifti_uses_the_qform_when_it_has_no_sform(cli):
    image = nib.Nifti1Image(voxels().T, None)
    image.set_qform(RAS @ np.diag([1, 1, -1, 1]), 1)
    image.to_filename("a.nii")
    np.testing.assert_allclose(cli.info("a.nii")["direction"], (DIRECTION * [1, 1, -1]).ravel(), atol=1e-5)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("angle", [np.pi, np.pi / 2, 3, -2])
def test_the_qform_holds_any_turn_and_mirroring(cli, axis, angle):
    affine = np.eye(4)
    affine[:3, :3] = turn(axis, angle) * SPACING * [1, 1, np.sign(angle)]
    image = nib.Nifti2Image(voxels().T, None)
    image.set_qform(affine, 1)
    image.to_filename("a.nii")
    cli.ok("run", "a.nii", "-o", "b.nii")
    for written in nib.load("b.nii").get_sform(), nib.load("b.nii").get_qform():
        np.testing.assert_allclose(written, affine, atol=1e-5)


def test_nifti_time_series_is_scaled(cli):
    image = nib.Nifti1Image(voxels((3, 5, 6, 7), "float32").T, RAS)
    image.set_data_dtype("int16")
    image.to_filename("a.nii")
    np.testing.assert_allclose(cli.read("a.nii")[:, 0], nib.load("a.nii").get_fdata().T, rtol=1e-6)


def test_sheared_nifti_warns_and_keeps_its_affine(cli):
    sheared = RAS + 0.01 * np.eye(4, k=1) * [0, 1, 0, 0]
    nib.Nifti1Image(voxels().T, sheared).to_filename("a.nii")
    assert "off right angles" in cli.ok("run", "a.nii", "-o", "b.nii").stderr
    np.testing.assert_allclose(nib.load("b.nii").affine, sheared, atol=1e-5)


@pytest.mark.parametrize("name", ["out.nii", "out.nii.gz"])
def test_nibabel_reads_our_nifti(cli, name):
    cli.ok("run", oblique(), "-o", name)
    image = nib.load(name)
    same(np.asarray(image.dataobj).T, voxels())
    np.testing.assert_allclose(image.get_sform(), RAS, atol=1e-5)
    np.testing.assert_allclose(image.get_qform(), RAS, atol=1e-5)
    assert image.header.get_xyzt_units()[0] == "mm"


@pytest.mark.parametrize("code", [1, 2, 3, 4, 5])
def test_a_template_space_survives_steps_and_other_formats(cli, code):
    image = nib.Nifti1Image(voxels().T, RAS)
    image.set_sform(RAS, code)
    image.to_filename("a.nii")
    cli.ok("run", "a.nii", "--step", "crop:x=1", "--step", "erode", "-o", "b.nrrd")
    cli.ok("run", "b.nrrd", "-o", "c.nii")
    assert nib.load("c.nii").header["sform_code"] == code


def test_long_sides_become_nifti2_and_nanometres_micrometres(cli):
    np.save("a.npy", voxels((2, 2, 40000)))
    cli.ok("run", "a.npy", "--spacing", "250nm", "-o", "a.nii")
    image = nib.load("a.nii")
    same(np.asarray(image.dataobj).T, voxels((2, 2, 40000)))
    assert isinstance(image, nib.Nifti2Image)
    assert (image.header.get_zooms(), image.header.get_xyzt_units()[0]) == (pytest.approx((0.25,) * 3), "micron")


def test_geometry_changed_by_another_program_wins_over_our_record(cli):
    cli.ok("run", oblique(), "-o", "a.nii")
    image = nib.load("a.nii")
    nib.Nifti1Image(image.dataobj, np.diag([-3, -3, 3, 1]), image.header).to_filename("b.nii")
    assert cli.info("b.nii")["spacing"] == [3, 3, 3]


def vectors(rows):
    return " ".join("(" + ", ".join(map(str, row)) + ")" for row in rows)


@pytest.mark.parametrize("space,signs", [("left-posterior-superior", [1, 1, 1]), ("RAS", [-1, -1, 1]),
                                         ("left-anterior-superior", [1, -1, 1])])
@pytest.mark.parametrize("encoding", ["raw", "gzip", "ascii"])
def test_nrrd_is_turned_into_lps(cli, space, signs, encoding):
    data = voxels().astype(">u2").tobytes()
    data = {"raw": data, "gzip": gzip.compress(data), "ascii": " ".join(map(str, voxels().flat)).encode()}[encoding]
    header = (f"NRRD0005\r\n# comment: x\r\ntype: unsigned short\r\ndimension: 3\r\nsizes: 7 6 5\r\nspace: {space}\r\n"
              f"space directions: {vectors((DIRECTION * SPACING).T * signs)}\r\nendian: big\r\n"
              f"space origin: {vectors([ORIGIN * signs])}\r\nencoding: {encoding}\r\n")
    Path("a.nrrd").write_bytes(header.encode() + b"\r\n" + data)
    Path("a.nhdr").write_text(header + "line skip: 1\ndata file: C:\\elsewhere\\my data.bin\n")
    Path("my data.bin").write_bytes(b"a line to skip\n" + data)
    for name in "a.nrrd", "a.nhdr":
        same(cli.read(name), voxels())
        assert_oblique(cli.info(name))


@pytest.mark.parametrize("fields", ['spacings: 250 250 2\nunits: "nm" "nm" "um"',
                                    'space directions: (250,0,0) (0,250,0) (0,0,2)\nspace units: "nm" "nm" "um"'])
def test_each_nrrd_axis_has_its_own_unit(cli, fields):
    text = f"NRRD0005\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n{fields}\n\nabcdefgh"
    Path("a.nrrd").write_text(text)
    info = cli.info("a.nrrd")
    assert (info["spacing"], info["unit"]) == (pytest.approx([250, 250, 2000]), "nm")
    Path("a.nrrd").write_text(text.replace('"um"', '"steps"'))
    assert "'steps' along z is unknown" in cli.ok("run", "a.nrrd", "-o", "a.npy").stderr


def test_nrrd_header_holds_the_geometry(cli):
    cli.ok("run", oblique(), "-o", "a.nhdr")
    fields = dict(line.split(": ", 1) for line in Path("a.nhdr").read_text().splitlines() if ": " in line)
    steps = [[float(n) for n in v.strip("()").split(",")] for v in fields["space directions"].split()]
    np.testing.assert_allclose(steps, (DIRECTION * SPACING).T, atol=1e-6)
    assert (fields["space"], fields["space origin"]) == ("left-posterior-superior", "(-12.5,30.25,7)")
    same(np.fromfile(fields["data file"], "<u2").reshape(5, 6, 7), voxels())


@pytest.mark.parametrize("tail", ["CompressedData = True\nElementDataFile = a.zraw",
                                  "HeaderSize = -1\nElementDataFile = a.raw"])
def test_metaimage_with_detached_data(cli, tail):
    Path("a.zraw").write_bytes(zlib.compress(voxels().tobytes()))
    Path("a.raw").write_bytes(b"a foreign header" + voxels().tobytes())
    numbers = [" ".join(map(str, values)) for values in (DIRECTION.T.flat, ORIGIN, SPACING)]
    Path("a.mhd").write_text("NDims = 3\nDimSize = 7 6 5\nTransformMatrix = {}\nOffset = {}\nElementSpacing = {}\n"
                             "ElementType = MET_USHORT\n{}".format(*numbers, tail))
    same(cli.read("a.mhd"), voxels())
    assert_oblique(cli.info("a.mhd"))
    Path("a.raw").unlink()
    Path("a.zraw").unlink()
    assert "is missing" in cli.refusal("info", "a.mhd")


def test_metaimage_is_written_in_millimetres(cli):
    np.save("a.npy", voxels())
    cli.ok("run", "a.npy", "--spacing", "250x500x2000um", "-o", "a.mhd")
    assert "ElementSpacing = 0.25 0.5 2\n" in Path("a.mhd").read_text()


@pytest.mark.parametrize("dtype", ["int8", "int16", ">i2", "uint16", "float16", "float32"])
def test_mrc_opens_with_its_voxel_size(cli, dtype):
    with mrcfile.new("a.mrc", voxels(dtype=dtype.replace(">i2", "int16")).astype(dtype)) as file:
        file.voxel_size = tuple(SPACING)
        file.header.origin = tuple(ORIGIN)
        np.testing.assert_array_equal((file.flush(), cli.read("a.mrc"))[1], file.data)
    info = cli.info("a.mrc")
    assert (info["spacing"], info["origin"], info["unit"]) == (list(SPACING), list(ORIGIN), "angstrom")


def test_mrc_axis_order_becomes_the_direction_and_survives(cli):
    with mrcfile.new("a.mrc", voxels(dtype="int16")) as file:
        file.header.mapc, file.header.mapr, file.header.maps = 3, 1, 2
        file.header.mx, file.header.my, file.header.mz = 6, 5, 7
        file.header.cella = (6, 10, 21)
    info = cli.info("a.mrc")
    assert (info["spacing"], info["direction"]) == ([3, 1, 2], [0, 1, 0, 0, 0, 1, 1, 0, 0])
    cli.ok("run", "a.mrc", "-o", "b.mrc")
    with mrcfile.open("b.mrc") as file:
        assert (file.header.mapc, file.header.cella.item()) == (3, (6, 10, 21))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_mrcfile_validates_our_mrc(cli, dtype):
    cli.ok("run", oblique(voxels(dtype=dtype)), "-o", "a.mrc")
    assert mrcfile.validate("a.mrc")
    with mrcfile.open("a.mrc") as file:
        np.testing.assert_array_equal(file.data, voxels(dtype=dtype))
        np.testing.assert_allclose(file.voxel_size.item(), SPACING * 1e7, rtol=1e-6)
        np.testing.assert_allclose(file.header.origin.item(), ORIGIN * 1e7, rtol=1e-6)


def test_oblique_geometry_survives_a_chain_of_every_format(cli):
    name = oblique()
    for extension in "tif ome.tif nrrd nhdr mha mhd mrc npy h5 zarr nii.gz".split():
        cli.ok("run", name, "-o", name := f"Schädel 头 {len(extension)}.{extension.upper()}", "--overwrite")
        assert_oblique(cli.info(name))
    same(np.asarray(nib.load(Path(name).rename("end.nii.gz")).dataobj).T, voxels())


@pytest.mark.parametrize("header,data", [("a.mhd", "a.raw"), ("a.nhdr", "a.raw"), ("a.hdr", "a.img")])
def test_a_data_file_is_found_in_any_letter_case_and_named_when_cut(cli, header, data):
    if header == "a.hdr":
        nib.Nifti1Pair(voxels().T, RAS).to_filename(header)
    else:
        cli.ok("run", oblique(), "-o", header)
    moved = Path(data).rename(data.upper())
    same(cli.read(header), voxels())
    moved.write_bytes(moved.read_bytes()[:-1])
    assert f"{header} (voxels in {moved}): the file ends after 419" in cli.refusal("info", header)


def test_one_file_of_a_nifti_pair_may_be_gzipped(cli):
    nib.Nifti1Pair(voxels().T, RAS).to_filename("a.hdr")
    Path("a.img.gz").write_bytes(gzip.compress(Path("a.img").read_bytes()))
    Path("a.img").unlink()
    for name in "a.hdr", "a.img.gz":
        same(cli.read(name), voxels())


@pytest.mark.parametrize("name,header", [
    ("a.mhd", "My scan\nndims: 3\nDIMSIZE: 7 6 5\nelementspacing = 0.5\t0.75\t2\nElementType = met_ushort\n"
              "elementdatafile = a.raw"),
    ("a.nhdr", "NRRD0004\nType: USHORT\nDimension: 3\nSizes: 7 6 5\nSpacings: 0.5 0.75 2\nEncoding: RAW\n"
               "Data File: a.raw")])
def test_a_header_typed_in_an_editor(cli, name, header):
    voxels().tofile("a.raw")
    Path(name).write_bytes(header.replace("\n", "\r\n").encode("utf-8-sig"))
    same(cli.read(name), voxels())
    assert cli.info(name)["spacing"] == list(SPACING)


def test_text_named_as_mrc_is_not_blamed_on_its_mode(cli):
    Path("a.map").write_text("<html>Not found</html>" * 99)
    assert "of another format" in cli.refusal("info", "a.map")


def test_another_gzipped_file_must_be_unpacked(cli):
    cli.ok("run", oblique(), "-o", "a.mha")
    Path("a.mha.gz").write_bytes(gzip.compress(Path("a.mha").read_bytes()))
    assert "unpack it" in cli.refusal("info", "a.mha.gz")


def test_a_header_and_its_data_file_are_one_input(cli):
    for z, plane in enumerate(voxels()):
        nib.Nifti1Pair(plane.T, RAS).to_filename(f"s{z}.hdr")
    same(cli.read("."), voxels())
    cli.ok("run", oblique(), "-o", "a.mhd")
    same(cli.read("a.mhd", "a.raw"), voxels())


def test_a_stack_of_2d_files_says_that_its_depth_is_assumed(cli):
    for z, plane in enumerate(voxels()):
        Path(f"s{z}.mha").write_bytes(b"NDims = 2\nDimSize = 7 6\nElementSpacing = 0.5 0.5\nElementType = MET_USHORT\n"
                                      b"ElementDataFile = LOCAL\n" + plane.tobytes())
    assert "no spacing between slices" in cli.info(".")["warnings"][0]
