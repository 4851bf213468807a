"""PNG, JPEG and BMP against Pillow; arrays against NumPy and h5py; VTK, raw files and folders of slices."""
import base64
import json
import struct
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import DIRECTION, ORIGIN, SPACING, same, voxels
from PIL import Image, ImageOps


def as_picture(a):
    return a if a.ndim == 2 else np.moveaxis(a[0, :, 0], 0, -1)


@pytest.mark.parametrize("name,mode,shown", [
    ("a.png", "1", "1"), ("a.png", "L", "L"), ("a.png", "LA", "LA"), ("a.png", "P", "RGB"), ("a.png", "RGB", "RGB"),
    ("a.png", "RGBA", "RGBA"), ("a.bmp", "1", "L"), ("a.bmp", "L", "L"), ("a.bmp", "P", "RGB"),
    ("a.bmp", "RGB", "RGB"), ("a.bmp", "RGBA", "RGBA")])
def test_every_colour_type(cli, name, mode, shown):
    picture = Image.fromarray(voxels((6, 7, 3), "uint8")).convert(mode)
    picture.save(name)
    want = np.asarray(picture.convert(shown)).astype("uint8")
    same(as_picture(cli.read(name)), want)
    cli.ok("run", name, "-o", "b.png")
    same(np.asarray(Image.open("b.png")), want)


def bitmap(bits, row, table=(), masked=False, height=1):
    """Two pixels wide. `table` is the palette or the masks."""
    header = struct.pack(f"<IiiHHI20x{len(table)}I", 40, 2, height, 1, bits, 3 * masked, *table)
    Path("a.bmp").write_bytes(b"BM" + struct.pack("<8xI", 14 + len(header)) + header + bytes.fromhex(row))
    return "a.bmp"


@pytest.mark.parametrize("file,want", [
    ((4, "10", (0x102030, 0x405060)), [[[64, 80, 96], [16, 32, 48]]]),
    ((16, "007c 1002"), [[[255, 0, 0], [0, 132, 132]]]),
    ((16, "e007 0184", (0xf800, 0x7e0, 0x1f), True), [[[0, 255, 0], [132, 130, 8]]]),
    ((24, "010203 040506 0000 070809 0a0b0c", (), False, -2), [[[3, 2, 1], [6, 5, 4]], [[9, 8, 7], [12, 11, 10]]]),
    ((32, "01020300 04050600"), [[[3, 2, 1, 255], [6, 5, 4, 255]]])])
def test_bmp_of_every_depth(cli, file, want):
    same(as_picture(cli.read(bitmap(*file))), np.array(want, "uint8"))


def test_bmp_index_beyond_its_palette_is_refused(cli):
    assert "corrupt" in cli.refusal("info", bitmap(8, "0002", (0, 0xffffff)))


def test_sixteen_bit_png_in_both_directions(cli):
    Image.fromarray(voxels((6, 7))).save("a.png")
    same(cli.read("a.png"), voxels((6, 7)))
    cli.ok("run", "a.png", "-o", "b.png")
    np.testing.assert_array_equal(Image.open("b.png"), voxels((6, 7)))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_jpeg_is_turned_as_its_exif_says(cli, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(voxels((16, 24, 3), "uint8")).save("a.jpg", exif=exif)
    same(as_picture(cli.read("a.jpg")), np.asarray(ImageOps.exif_transpose(Image.open("a.jpg"))))


def test_jpeg_export_is_close_and_says_that_it_is_lossy(cli):
    a = np.add.outer(np.arange(40), 3 * np.arange(50)).astype("uint8")
    np.save("a.npy", a)
    assert "changes the values" in cli.ok("run", "a.npy", "-o", "a.jpg").stderr
    np.testing.assert_allclose(np.asarray(Image.open("a.jpg"), int), a, atol=2)


def test_content_counts_for_more_than_the_name(cli):
    Image.fromarray(voxels((6, 7), "uint8")).save("a.jpg", "PNG")
    same(cli.read("a.jpg"), voxels((6, 7), "uint8"))


@pytest.mark.parametrize("stored,read", [(">i2", "int16"), ("bool", "uint8"), ("float16", "float32"),
                                         (">f8", "float64"), ("int64", "int32"), ("uint64", "int32")])
@pytest.mark.parametrize("order", "CF")
def test_numpy_and_hdf5_types(cli, stored, read, order):
    a = (voxels((3, 2, 5, 6, 7)) % 50).astype(stored, order)
    np.save("a.npy", a)
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("volume", data=a, chunks=(1, 1, 2, 4, 4), compression="gzip")
    for name in "a.npy", "a.h5":
        same(cli.read(name), a.astype(read))


def test_wide_integers_take_a_type_that_holds_them_or_are_refused(cli):
    for value, dtype in (2 ** 32 - 1, "uint32"), (-2 ** 40, "float64"):
        np.save("a.npy", np.array([[0, value]]))
        same(cli.read("a.npy"), np.array([[0, value]], dtype))
    np.save("a.npy", np.array([[0, 2 ** 60 + 1]]))
    assert "64-bit" in cli.refusal("info", "a.npy")


@pytest.mark.parametrize("a", [np.zeros((2, 2), complex), np.zeros((0, 3)), np.zeros((1,) * 6), np.zeros(2, "f4,i4"),
                               np.array([{}, {}])])
def test_arrays_that_are_no_images_are_refused(cli, a):
    np.save("a.npy", a)
    assert cli.refusal("info", "a.npy").startswith("voxlens-cli: a.npy: ")


def test_the_user_can_say_what_the_axes_are(cli):
    a = voxels((6, 5, 3))
    np.save("a.npy", a)
    same(cli.read("a.npy", "--axes", "t"), a[:, None, None])
    same(cli.read("a.npy", "--axes", "zc2"), a.reshape(1, 3, 2, 5, 3).swapaxes(1, 2))
    same(as_picture(cli.read("a.npy", "--axes", "yxc")), a)
    assert "6 planes" in cli.refusal("info", "a.npy", "--axes", "zc4")
    assert "axes" in cli.refusal("info", "a.npy", "--axes", "q", status=2)


def test_hdf5_datasets_are_offered_and_their_attributes_used(cli):
    with h5py.File("a.h5", "w") as file:
        file["raw/data"], file["labels"], file["note"] = voxels().T, voxels((6, 7)), "text"
        file["entry"] = h5py.SoftLink("/raw")
        file["raw/data"].attrs["element_size_um"] = SPACING[::-1]
        file["raw/data"].attrs["axistags"] = json.dumps({"axes": [{"key": key, "typeFlags": 2} for key in "xyz"]})
    message = cli.refusal("info", "a.h5")
    assert "--dataset /labels" in message and "--dataset /raw/data" in message and "note" not in message
    for dataset in "raw/data", "/entry/data":
        same(cli.read("a.h5", "--dataset", dataset), voxels())
    assert "no dataset 'raw/no/thing'" in cli.refusal("info", "a.h5", "--dataset", "raw/no/thing")
    cli.ok("run", "a.h5", "--dataset", "/raw/data", "-o", "b.h5")
    with h5py.File("b.h5") as file:
        same(file["data"][:], voxels())
        same(file["data"].attrs["element_size_um"], SPACING[::-1])


def test_a_virtual_hdf5_dataset_needs_its_source(cli):
    with h5py.File("source.h5", "w") as source, h5py.File("a.h5", "w") as file:
        source["data"] = voxels()
        layout = h5py.VirtualLayout(voxels().shape, "uint16")
        layout[:] = h5py.VirtualSource(source["data"])
        file.create_virtual_dataset("data", layout)
    same(cli.read("a.h5"), voxels())
    Path("source.h5").unlink()
    assert "'source.h5' is missing" in cli.refusal("info", "a.h5")


@pytest.mark.parametrize("coding", ["BINARY", "ASCII"])
@pytest.mark.parametrize("section", ["POINT_DATA 210", "CELL_DATA 120\nPOINT_DATA 210"])
def test_legacy_vtk(cli, coding, section):
    data = voxels().astype(">u2").tobytes() if coding == "BINARY" else " ".join(map(str, voxels().flat)).encode()
    Path("a.vtk").write_bytes(
        f"# vtk DataFile Version 3.0\n\n{coding}\nDATASET STRUCTURED_POINTS\nDIMENSIONS 7 6 5\nSPACING 0.5 0.75 2\n"
        f"ORIGIN -12.5 30.25 7\n{section}\nSCALARS s unsigned_short\nLOOKUP_TABLE default\n".encode() + data)
    same(cli.read("a.vtk"), voxels())
    info = cli.info("a.vtk")
    assert (info["spacing"], info["origin"]) == (list(SPACING), list(ORIGIN))


@pytest.mark.parametrize("place", ["inline", "raw", "base64"])
@pytest.mark.parametrize("compressed", [False, True])
def test_vti(cli, place, compressed):
    data = voxels().tobytes()
    blocks = [zlib.compress(data[:256]), zlib.compress(data[256:])] if compressed else [data]
    header = np.array([2, 256, len(data) - 256, *map(len, blocks)] if compressed else [len(data)], "u8").tobytes()
    payload = b"".join(map(bytes if place == "raw" else base64.b64encode, [header, b"".join(blocks)]))
    compressor = 'compressor="vtkZLibDataCompressor"' if compressed else ""
    array = f'format="binary">{payload.decode()}' if place == "inline" else 'format="appended" offset="0">'
    tail = b"" if place == "inline" else b'<AppendedData encoding="%s"> _%s</AppendedData>' % (place.encode(), payload)
    Path("a.vti").write_bytes(
        f'<VTKFile type="ImageData" header_type="UInt64" {compressor}><ImageData Origin="-12.5 30.25 7" '
        f'Spacing="0.5 0.75 2" Direction="{" ".join(map(str, DIRECTION.flat))}"><Piece Extent="2 8 0 5 0 4"><PointData>'
        f'<DataArray type="UInt16" Name="s" {array}</DataArray></PointData></Piece></ImageData>'.encode()
        + tail + b"</VTKFile>")
    same(cli.read("a.vti"), voxels())
    assert cli.info("a.vti")["origin"] == pytest.approx(ORIGIN + DIRECTION[:, 0])


def test_vti_base64_may_have_line_breaks_and_no_other_strays(cli):
    a = voxels((60, 70))
    text = base64.encodebytes(struct.pack("<I", a.nbytes) + a.tobytes()).decode()
    for name, data in ("a.vti", text), ("b.vti", text[:50] + "?" + text[51:] + "AAAA"):
        Path(name).write_text('<VTKFile><ImageData><Piece Extent="0 69 0 59 0 0"><PointData><DataArray type="UInt16" '
                              f'format="binary">{data}</DataArray></PointData></Piece></ImageData></VTKFile>')
    same(cli.read("a.vti"), a)
    assert "corrupt" in cli.refusal("info", "b.vti")


def test_raw_suggests_the_flags_that_read_it(cli):
    Path("scan_7x6x5_uint16_be.raw").write_bytes(b"head" + voxels().astype(">u2").tobytes())
    flags = cli.refusal("info", "scan_7x6x5_uint16_be.raw").split(" is ")[-1].split()
    assert flags == "--raw-size 7x6x5 --raw-type uint16 --raw-offset 4 --raw-big-endian".split()
    same(cli.read("scan_7x6x5_uint16_be.raw", *flags), voxels())
    assert "not used" in cli.info("scan_7x6x5_uint16_be.raw", "--raw-size", "7x6", "--raw-type", "uint8")["warnings"][0]


@pytest.mark.parametrize("name", ["scan.{}", "s{}.img"])
def test_a_folder_of_raw_slices_with_other_names(cli, name):
    Path("notes.txt").write_text("7 by 6")
    for z, plane in enumerate(voxels()):
        plane.tofile(name.format(z))
    same(cli.read(".", "--raw-size", "7x6", "--raw-type", "uint16"), voxels())


def test_a_folder_of_raw_slices(cli):
    for z, plane in enumerate(voxels()):
        plane.tofile(f"s{z}.raw")
    assert "--raw-size" in cli.refusal("info", ".")
    same(cli.read(".", "--raw-size", "7x6", "--raw-type", "uint16"), voxels())


@pytest.mark.parametrize("name", ["a.oib", "a.ZVI", "a.txm"])
def test_vendor_formats_get_advice(cli, name):
    Path(name).write_bytes(b"proprietary")
    assert "bfconvert" in cli.refusal("info", name)


def slice_folder(numbers):
    a = voxels((len(numbers), 6, 7), "uint8")
    Path("s").mkdir()
    for number, plane in zip(numbers, a):
        Image.fromarray(plane).save(f"s/scan2_{number}.png")
    return a


def test_a_folder_is_a_stack_in_natural_order_without_its_strays(cli):
    a = slice_folder(range(8, 13))
    for stray in "Thumbs.db", "._scan2_9.png", "scan.log":
        Path("s", stray).write_bytes(b"not a slice")
    assert cli.info("s/")["warnings"] == []
    same(cli.read(*sorted(Path("s").iterdir())), a)
    Image.new("L", (3, 3)).save("s/preview.png")
    same(cli.read("s"), a)
    assert "preview.png" in cli.info("s")["warnings"][0]


def test_colour_pictures_keep_their_colours_as_time_points(cli):
    a = voxels((4, 6, 7, 3), "uint8")
    for t, picture in enumerate(a):
        Image.fromarray(picture).save(f"F{t}.PNG")
    same(cli.read(".", "--axes", "t"), np.moveaxis(a, -1, 1)[:, :, None])
    same(cli.read("F0.PNG", "--axes", "z"), np.moveaxis(a[0], -1, 0))


def test_a_link_to_a_lost_slice_is_named(cli):
    slice_folder([1, 2])
    Path("s/scan2_3.png").symlink_to("lost.png")
    assert "scan2_3.png: cannot open" in cli.refusal("info", "s")


def test_a_zarr_store_copied_without_its_hidden_files(cli):
    cli.ok("run", "sample:cells", "-o", "a.zarr")
    for hidden in list(Path("a.zarr").rglob(".z*")):
        hidden.unlink()
    assert "hidden files" in cli.refusal("info", "a.zarr/")


def test_a_gap_warns_and_an_odd_slice_is_named(cli):
    slice_folder([1, 2, 4, 5])
    assert "between scan2_2.png and scan2_4.png" in cli.info("s")["warnings"][0]
    Image.new("L", (3, 3)).save("s/scan2_3.png")
    assert "scan2_3.png: this slice is 3x3" in cli.refusal("info", "s")


@pytest.mark.parametrize("extension", ["png", "tif", "nrrd", "mhd"])
def test_a_slice_sequence_reopens_with_its_spacing(cli, extension):
    np.save("a.npy", voxels())
    cli.ok("run", "a.npy", "--spacing", "0.5x0.75x2um", "-o", f"s/z###.{extension}")
    same(cli.read(f"s/z003.{extension}"), voxels()[3])
    same(cli.read("s"), voxels())
    info = cli.info("s")
    assert (info["spacing"], info["warnings"]) == (list(SPACING), [])
