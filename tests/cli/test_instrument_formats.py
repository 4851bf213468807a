"""The formats of microscopes and micro-CT scanners, which are read only."""
import random
import struct
from pathlib import Path

import h5py
import instrument_files as make
import nibabel
import numpy as np
import pytest
import tifffile
from conftest import DIRECTION, ORIGIN, RAS, SPACING, assert_oblique, same, voxels

FILM = voxels((3, 2, 4, 18, 21))
MASK = np.pad((voxels((4, 30, 21)) > 65300).cumsum().reshape(4, 30, 21) % 2 * 127, 1).astype("i1")


def assert_calibrated(info, times=True, channels=True):
    assert (info["unit"], info["warnings"]) == ("um", [])
    np.testing.assert_allclose(info["spacing"], SPACING, rtol=1e-6)
    assert not times or info["time_step"] == pytest.approx(4)
    assert not channels or (info["channel_names"], info["channel_colours"][0]) == (["DAPI", "GFP µ"], "#0000FF")


@pytest.mark.parametrize("coding", [None, "zstd", "zstd halves", "jpeg xr"])
def test_czi_in_each_coding(cli, coding):
    make.czi("a.czi", make.czi_tiles(FILM, X=-40, Y=7), coding, [100, 104, 108])
    same(cli.read("a.czi"), FILM)
    assert_calibrated(cli.info("a.czi"))


@pytest.mark.parametrize("coding", [None, "jpeg xr"])
def test_czi_colours_are_red_green_blue(cli, coding):
    pixels = voxels((18, 21, 3), "uint8")
    same(cli.read(make.czi("a.czi", [(pixels, {})], coding))[0, :, 0], np.moveaxis(pixels, 2, 0)[::-1])


def test_czi_scenes_are_boxes_around_their_tiles_with_later_ones_on_top(cli):
    a, b = FILM[0, 0, :2]
    make.czi("a.czi", [(b, dict(S=1, M=1, X=110, Y=55)), (a, dict(S=1, M=0, X=100, Y=50)), (a, dict(S=0)),
                       (a[:12, :16], dict(S=1, X=100, Y=50, shrunk=2))])
    assert "--series 1   'Well B', 31x23 uint16" in cli.refusal("info", "a.czi")
    want = np.zeros((23, 31), "u2")
    want[:18, :21], want[5:, 10:] = a, b
    same(cli.read("a.czi", "--series", 1), want)
    same(cli.read("a.czi", "--series", "Well B"), want)
    same(cli.read("a.czi", "--series", 0), a)
    assert "no series '2'" in cli.refusal("info", "a.czi", "--series", 2)


def test_czi_views_are_scenes_and_missing_planes_and_uneven_times_are_reported(cli):
    make.czi("a.czi", [*make.czi_tiles(FILM, V=0), *list(make.czi_tiles(FILM, V=1))[:-2]], stamps=[0, 1, 8])
    assert "'view 1'" in cli.refusal("info", "a.czi")
    warnings = cli.info("a.czi", "--series", 1)["warnings"]
    assert "2 of its 24 planes" in warnings[0] and "unevenly" in warnings[1]


def test_czi_channels_of_different_types_take_the_widest(cli):
    narrow = FILM[0, 0, 0].astype("u1")
    same(cli.read(make.czi("a.czi", [(narrow, dict(C=0)), (FILM[0, 1, 0], dict(C=1))]))[0, :, 0],
         np.stack([narrow, FILM[0, 1, 0]]))


@pytest.mark.parametrize("options", [{}, dict(deflated=True), dict(version=2)])
def test_nd2_positions_time_and_slices(cli, options):
    make.nd2("a.nd2", [FILM, FILM // 2], **options)
    assert "--series 1   'P1', 21x18x4 uint16, 2 channels, 3 time points" in cli.refusal("info", "a.nd2")
    same(cli.read("a.nd2", "--series", 1), FILM // 2)
    assert_calibrated(cli.info("a.nd2", "--series", 0))


def test_nd2_that_was_stopped_keeps_its_whole_time_points(cli):
    same(cli.read(make.nd2("a.nd2", [FILM], frames=10)), FILM[:2])
    assert "8 of its 10 frames" in cli.info("a.nd2")["warnings"][0]


def test_nd2_colour_cameras_give_red_green_blue(cli):
    pixels = voxels((1, 3, 1, 6, 7), "uint8")
    same(cli.read(make.nd2("a.nd2", [pixels], rgb=True)), pixels[:, ::-1])


@pytest.mark.parametrize("version", [1, 2])
def test_lif_follows_its_strides(cli, version):
    colours = voxels((6, 7, 3), "uint8")
    make.lif("a.lif", dict(film=("tzcyx", FILM.swapaxes(1, 2).copy()), tiles=("mzyx", FILM[0]),
                           xz=("zx", FILM[0, 0, 0]), spectrum=("lyx", FILM[0, 0]), photo=("yxs", colours)), version)
    assert "--series 2   'Day/tiles #2', 21x18x4 uint16" in cli.refusal("info", "a.lif")
    same(cli.read("a.lif", "--series", 0), FILM)
    assert_calibrated(cli.info("a.lif", "--series", 0))
    same(cli.read("a.lif", "--series", 2), FILM[0, 1])
    same(cli.read("a.lif", "--series", 3), FILM[0, 0, 0][:, None])
    same(cli.read("a.lif", "--series", 4), FILM[:1, 0, :, None])
    same(cli.read("a.lif", "--series", 5)[0, :, 0], np.moveaxis(colours, 2, 0)[::-1])


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_lsm_with_two_channels_and_positions(cli, compression):
    same(cli.read(make.lsm("a.lsm", [FILM, FILM // 2], compression), "--series", 1), FILM // 2)
    assert_calibrated(cli.info("a.lsm", "--series", 0))


def test_lsm_offsets_wrap_past_4_gib_while_positions_take_turns(cli):
    positions = [FILM[:2], FILM[1:]]
    head = bytearray(Path(make.lsm("a.lsm", positions)).read_bytes())
    with tifffile.TiffFile("a.lsm", is_lsm=False) as file:
        lists = np.reshape([page.tags[273].valueoffset for page in file.pages if not page.subfiletype], (2, 2, 4))
    with open("a.lsm", "wb") as sparse:
        for index, (t, p, z, c) in enumerate(np.ndindex(2, 2, 4, 2), 1):
            struct.pack_into("<I", head, lists[p, t, z] + 4 * c, sparse.seek(index * 300 << 20) % 2**32)
            sparse.write(positions[p][t, c, z].tobytes())
        sparse.seek(0)
        sparse.write(head)
    for p in range(2):
        same(cli.read("a.lsm", "--series", p), positions[p])


def test_metamorph_planes_are_slices_or_time_points(cli):
    same(cli.read(make.metamorph("a.stk", FILM[0, 0], -2)), FILM[0, 0])
    assert_calibrated(cli.info("a.stk"), times=False, channels=False)
    info = cli.info(make.metamorph("b.stk", FILM[0, 0], 0))
    assert (info["times"], info["time_step"]) == (4, 4)


@pytest.mark.parametrize("tag, text, nanometres", [
    (34682, "[Scan]\r\nPixelWidth=3e-009\r\nPixelHeight=4e-009\r\n", [3, 4]),
    (34118, "AP_PIXEL_SIZE\r\nPixel Size = 1.5 nm\r\n", [3, 3]),
    (34118, "AP_PIXEL_SIZE\r\nPixel Size = 9 nm\r\nAP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 2 nm\r\n", [2, 2])])
def test_electron_microscopes_give_their_pixel_size(cli, tag, text, nanometres):
    tifffile.imwrite("a.tif", voxels((3, 512)), metadata=None, extratags=[(tag, "s", 0, text)])
    info = cli.info("a.tif")
    assert (info["spacing"][:2], info["unit"]) == (pytest.approx(nanometres), "nm")


def test_imaris_is_cut_to_its_size(cli):
    same(cli.read(make.imaris("a.ims", FILM)), FILM)
    assert_calibrated(cli.info("a.ims"))
    np.testing.assert_allclose(cli.info("a.ims")["origin"], 7 + SPACING / 2)


@pytest.mark.parametrize("name", ["a.dm3", "a.dm4"])
def test_digital_micrograph_skips_its_thumbnail_and_takes_only_lengths(cli, name):
    same(cli.read(make.dm(name, FILM[0, 0], 10, [(0.5, "µm"), (7500.0, "A"), (2000.0, "nm")])), FILM[0, 0])
    assert_calibrated(cli.info(name), times=False, channels=False)
    info = cli.info(make.dm(name, FILM[0, 0], 10, [(0.5, "1/nm"), (0.5, "1/nm"), (4.0, "s")]))
    assert (info["unit"], info["times"], info["time_step"]) == ("", 4, 4) and "'1/nm'" in info["warnings"][0]
    assert "complex" in cli.refusal("info", make.dm(name, np.zeros((2, 2), "c8"), 3, []))


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("coding, array", [("plain", FILM[0, 0].view("i2")), ("plain", voxels(dtype="float32")),
                                           ("bits", MASK), ("binary runs", MASK), ("value runs", MASK)])
def test_aim_in_each_coding(cli, coding, array, wide):
    same(cli.read(make.aim("A.AIM;1", array, coding, wide)), array)
    info = cli.info("A.AIM;1")
    np.testing.assert_allclose([info["spacing"], info["origin"]], [SPACING / 1000, SPACING * [0.01, 0.02, 0.03]],
                               rtol=1e-6)


def test_isq(cli):
    same(cli.read(make.isq("A.ISQ", FILM[0, 0].view("i2"))), FILM[0, 0].view("i2"))
    assert cli.info("A.ISQ")["spacing"] == pytest.approx([0.005, 0.007, 0.02])


@pytest.mark.parametrize("name", ["a.mgh", "a.mgz"])
def test_mgh_is_placed_by_its_centre(cli, name):
    image = nibabel.MGHImage(FILM[:, 0].astype("i4").T, RAS)
    image.header["tr"] = 2500
    nibabel.save(image, name)
    same(cli.read(name), FILM[:, :1].astype("i4"))
    assert_oblique(cli.info(name))
    assert cli.info(name)["time_step"] == 2.5


def minc(path, low, high):
    """Sagittal slices, stored from the top down."""
    with h5py.File(path, "w") as file:
        for axis, name in enumerate(["yspace", "zspace", "xspace"]):
            way = DIRECTION[:, axis] * [-1, -1, 1] * (-1 if axis == 1 else 1)
            file.create_dataset("minc-2.0/dimensions/" + name, data=0).attrs.update(
                step=SPACING[axis] * (-1 if axis == 1 else 1), start=way @ (ORIGIN * [-1, -1, 1]),
                direction_cosines=way)
        group = file.create_group("minc-2.0/image/0")
        group.create_dataset("image", data=FILM[0, 0] % 4096).attrs.update(
            dimorder=np.bytes_("xspace,zspace,yspace"), valid_range=[0.0, 4095.0])
        group["image-min"], group["image-max"] = low, high
    return path


def test_minc_is_scaled_slice_by_slice_and_keeps_integers_that_need_no_scaling(cli):
    low = np.arange(4.0)
    np.testing.assert_allclose(cli.read(minc("a.mnc", low, 3 * low + 1)),
                               (low + (FILM[0, 0] % 4096).T / 4095 * (2 * low + 1)).T, rtol=1e-6)
    assert_oblique(cli.info("a.mnc"))
    same(cli.read(minc("b.mnc", 0.0, 4095.0)), FILM[0, 0] % 4096)


def test_what_is_not_read_is_refused_with_the_way_to_convert_it(cli):
    Path("a.nd2").write_bytes(struct.pack(">I4s", 12, b"jP  ") + bytes(100))
    assert "JPEG 2000 kind cannot be read; convert it to OME-TIFF" in cli.refusal("info", "a.nd2")
    assert "LZW" in cli.refusal("info", make.czi("a.czi", [(FILM[0, 0, 0], {})], 2))
    Path("a.mnc").write_bytes(b"CDF\1" + bytes(100))
    assert "mincconvert -2" in cli.refusal("info", "a.mnc")
    tifffile.imwrite("a.ims", FILM[0, 0, 0])
    assert "bfconvert" in cli.refusal("info", "a.ims")


WRITERS = {
    "plain.czi": lambda name, a: make.czi(name, make.czi_tiles(a)),
    "zstd.czi": lambda name, a: make.czi(name, make.czi_tiles(a), "zstd halves"),
    "xr.czi": lambda name, a: make.czi(name, make.czi_tiles(a), "jpeg xr"),
    "plain.nd2": lambda name, a: make.nd2(name, [a]),
    "zlib.nd2": lambda name, a: make.nd2(name, [a], True),
    "a.lif": lambda name, a: make.lif(name, {"a": ("tczyx", a)}),
    "a.lsm": lambda name, a: make.lsm(name, [a]),
    "a.stk": lambda name, a: make.metamorph(name, a[0, 0], 2),
    "a.dm4": lambda name, a: make.dm(name, a[0, 0], 10, []),
    "a.ims": make.imaris,
    "a.isq": lambda name, a: make.isq(name, a[0, 0].view("i2")),
    "bits.aim": lambda name, a: make.aim(name, (a[0, 0] > 60000).astype("i1"), "bits"),
    "runs.aim": lambda name,
    a: make.aim(name, np.pad(a[0, 0, 1:-1, 1:-1, 1:-1] > 60000, 1).astype("i1"), "binary runs"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_regions_read_from_disk_are_those_of_the_whole(cli, name):
    WRITERS[name](name, np.tile(FILM[:1], (1, 1, 1, 40, 40)))
    crop = ["--step", "crop:x=301,y=17,z=1,width=50,height=333,depth=2"]
    same(cli.read(name, *crop, "--memory", "8M"), cli.read(name)[..., 1:3, 17:350, 301:351])


@pytest.mark.parametrize("name", WRITERS)
def test_damage_gives_an_image_or_an_error_that_names_the_file(cli, name):
    whole = Path(WRITERS[name](name, FILM[:1, :, :3])).read_bytes()
    for length in 1, 30, len(whole) // 2, len(whole) - 40:
        Path(name).write_bytes(whole[:length])
        assert name in cli.refusal("info", name)
    chance = random.Random(name)
    for _ in range(0 if name.endswith(".ims") else 12):  # The HDF5 library trusts parts of its files.
        damaged = bytearray(whole)
        for _ in range(len(whole) // 300 + 1):
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
        Path(name).write_bytes(damaged)
        done = cli.call("info", name)
        assert done.returncode == 0 or (done.returncode == 1 and name in done.stderr), done.stderr
