"""Lazy images: files, indexing, records, pickling and Dask."""
import json
import os
import pickle
import time

import dask.array
import numpy as np
import pytest
from conftest import blobs, cli, noise, same, script

import voxlens


def saved(array, name="in.zarr", **description):
    voxlens.write(voxlens.Image(array, **description), name)
    return voxlens.read(name)


def random_key(rng, shape):
    def entry(length):
        bound = [None, *range(-length - 2, length + 2)]
        return [int(rng.integers(-length, length)), rng.integers(-length, length, 3), slice(None),
                slice(rng.choice(bound), rng.choice(bound), rng.choice([None, 1, 2, 5, -1, -3]))][rng.integers(4)]

    key = [entry(length) for length in shape]
    first, end = sorted(rng.integers(0, len(shape) + 1, 2))
    key[first:end] = [Ellipsis]
    key.insert(rng.integers(len(key) + 1), None)
    return tuple(key)


@pytest.mark.parametrize("layout, shape", [("tczyx", (2, 3, 7, 8, 9)), ("yxc", (11, 12, 3)), ("zyx", (9, 1, 6))])
def test_any_index_gives_what_numpy_does(layout, shape, monkeypatch):
    monkeypatch.setattr(voxlens._image, "_SLAB_BYTES", 60)
    array, rng = noise(shape), np.random.default_rng(1)
    image, want = voxlens.Image(array, layout=layout).apply("erode"), voxlens.erode(array, layout=layout)
    some = [(), -1, (1, 0, 2), [], [1, 0, 1], want > 9000, (..., want[0] > 9000), np.int64(1), (0, slice(0, 0))]
    for key in some + [random_key(rng, shape) for _ in range(150)]:
        same(image[key], want[key])
    for key in shape[0], 1.5, "a", (0,) * 6, (..., ...), [0, 99], np.ones(shape[0] + 1, bool):
        with pytest.raises(IndexError):
            image[key]


def test_an_image_behaves_as_an_array_that_cannot_be_changed():
    array = noise()
    image = saved(array).apply("invert")
    assert (image.shape, image.dtype, image.ndim, image.size, image.nbytes, len(image)) == (
        array.shape, array.dtype, 3, array.size, array.nbytes, 9)
    same(np.stack(list(image)), ~array)
    same(image > 30000, ~array > 30000)
    assert np.max(image) == (~array).max()
    for part in image[3], np.asarray(image):
        part[...] = 0
    same(np.asarray(image), ~array)
    with pytest.raises(voxlens.Error, match="cannot be changed"):
        image += 1


def test_only_the_slice_in_sight_is_read_of_a_volume_larger_than_memory():
    import zarr
    store = zarr.open("huge.zarr", mode="w", shape=(2_000_000, 256, 256), chunks=(16, 128, 128), dtype="uint16")
    store[96:112] = block = noise((16, 256, 256))
    result = voxlens.read("huge.zarr").apply("open:radius=2")
    assert result.nbytes > 2e11
    same(result[104], voxlens.open(block, radius=2)[8])
    masked = voxlens.mask(result, with_=voxlens.threshold(voxlens.median(voxlens.read("huge.zarr")), above=30000))
    same(masked[104], result[104] * (voxlens.median(block)[8] > 30000))
    assert result[::500_000, 0, 0].tolist() == [0] * 4


@pytest.mark.parametrize("extension", [".nii.gz", ".nrrd", ".ome.tif", ".zarr"])
def test_geometry_content_and_the_recipe_go_into_the_file(extension):
    cli("run", "sample:phantom", "--step", "crop:x=90,y=80,z=70,width=40,height=30,depth=20", "-o", "in.nrrd")
    image = voxlens.read("in.nrrd")
    result = voxlens.label(image.apply("gaussian:sigma=2mm", "threshold"))
    voxlens.write(result, "out" + extension)
    back = voxlens.read("out" + extension)
    same(np.asarray(back), np.asarray(result))
    assert (back.content, back.unit, back.spacing) == ("labels", "mm", pytest.approx(image.spacing))
    cli("run", "in.nrrd", "--recipe", "out" + extension, "-o", "again.npy")
    same(np.load("again.npy"), np.asarray(result))


def test_an_array_takes_the_place_of_the_image_that_it_is_like():
    image = voxlens.read("sample:phantom").apply("crop:x=9,y=8,z=7,width=6,height=5,depth=4", "rotate:angle=90")
    voxlens.write(np.asarray(image) > 0, "out.nrrd", like=image)
    np.testing.assert_allclose(voxlens.read("out.nrrd").affine, image.affine)
    info = json.loads(cli("info", "out.nrrd", "--json"))
    corner = info["origin"] + np.reshape(info["direction"], (3, 3)) @ (np.array([3, 2, 1]) * info["spacing"])
    np.testing.assert_allclose(image.affine @ [1, 2, 3, 1], [*corner[::-1], 1])


def test_channels_and_time_travel_along():
    array = noise((4, 2, 8, 9))
    image = saved(array, "in.ome.tif", layout="tcyx", channel_names=["DAPI", "µ"], time_step=2.5,
                  spacing=(3, 2), unit="um")
    result = image.apply("gaussian")
    assert (result.layout, result.channel_names) == ("tcyx", ("DAPI", "µ"))
    assert (result.time_step, result.spacing, result.unit) == (2.5, (3, 2), "um")
    assert voxlens.channel(image, index=1).channel_names == ("µ",)
    same(np.asarray(voxlens.read("in.ome.tif", channel=1, time=3)), array[3, 1])
    photo = noise((8, 9, 3), "uint8")
    same(np.asarray(saved(photo, "photo.png", layout="yxc")), photo)


def test_a_second_image_may_be_a_stage_a_file_a_result_or_an_array():
    array, mask = noise((12, 40, 45)), blobs()
    image, stored = saved(array), saved(mask, "mask.nrrd")
    for second in stored, "mask.nrrd", stored.apply("invert", "invert"), mask:
        same(np.asarray(voxlens.mask(image, with_=second)), array * mask)
    blurred = voxlens.gaussian(image)
    difference = voxlens.arithmetic(voxlens.gaussian(blurred), op="subtract", with_=blurred)
    voxlens.write(voxlens.mask(difference, with_=stored), "out.nrrd")
    cli("run", "in.zarr", "--recipe", "out.nrrd", "-o", "again.npy")
    same(np.load("again.npy"), (voxlens.gaussian(blurred[:]) - blurred[:]) * mask)


def test_failures_name_the_keyword_that_helps():
    import h5py
    with h5py.File("two.h5", "w") as file:
        file["a"], file["b"] = noise(), noise(seed=1)
    with pytest.raises(voxlens.Error, match='series="/b"'):
        voxlens.read("two.h5")
    same(voxlens.read("two.h5", series="/b")[:], noise(seed=1))
    noise().astype(">u2").tofile("scan_23x20x9_uint16.raw")
    with pytest.raises(voxlens.Error, match=r'raw_shape=\(9, 20, 23\), raw_dtype="uint16"'):
        voxlens.read("scan_23x20x9_uint16.raw")
    same(voxlens.read("scan_23x20x9_uint16.raw", raw_shape=(9, 20, 23), raw_dtype=">u2")[:], noise())
    with pytest.raises(voxlens.Error, match="overwrite=True"):
        voxlens.write(noise(), "two.h5")
    with pytest.raises(voxlens.Error, match="gone.tif"):
        voxlens.read("gone.tif")


def test_a_pickle_is_small_and_works_in_another_folder():
    array, mask = noise((12, 40, 45)), blobs()
    np.savetxt("kernel.txt", [[1, 2, 3]])
    saved(mask, "mask.nrrd")
    result = saved(array).apply("convolve:kernel=kernel.txt", "mask:with=mask.nrrd")
    pickled, want = pickle.dumps(result), result[:]
    assert len(pickled) < array.nbytes / 10
    os.remove("kernel.txt")
    os.chdir("in.zarr")
    same(pickle.loads(pickled)[:], want)
    of_arrays = voxlens.mask(voxlens.Image(array, like=result), with_=mask)
    same(pickle.loads(pickle.dumps(of_arrays))[:], array * mask)


@pytest.mark.parametrize("name", ["in.zarr", "in.nrrd"])
def test_an_image_whose_file_has_been_rewritten_says_so(name):
    result = saved(noise(), name).apply("invert")
    pickled = pickle.dumps(result)
    time.sleep(0.02)  # A file's time moves in ticks.
    voxlens.write(result, name, overwrite=True)
    for stale in result, pickle.loads(pickled):
        with pytest.raises(voxlens.Error, match="has changed"):
            stale[0]


def test_align_holds_for_its_own_call_alone():
    voxlens.write(voxlens.read("sample:phantom").apply("bin:factor=8"), "a.nrrd")
    image = voxlens.read("a.nrrd")
    mask = image.apply("threshold", "flip:axis=y")
    by_index = image.apply("mask:with=m", images={"m": mask}, align="index")
    same(by_index.apply("crop", align="space")[:], image[:] * mask[:])
    assert voxlens.stats(by_index, align="space") == voxlens.stats(by_index)
    assert voxlens.stats(image, mask, align="index")["mean"] == pytest.approx(image[:][mask[:] != 0].mean())


def test_dask_takes_an_image_as_it_is_and_maps_a_function_over_blocks():
    array = noise((17, 30, 31))
    want = voxlens.erode(array, radius=2)
    same(dask.array.from_array(saved(array).apply("erode:radius=2"), chunks=(4, 16, 31)).compute(), want)
    blocks = dask.array.from_array(array, chunks=(6, 15, 16))
    same(blocks.map_overlap(voxlens.erode, radius=2, depth=2, boundary="none", dtype=array.dtype).compute(), want)


def test_distributed_workers_each_compute_their_part():
    saved(noise((16, 30, 31)))
    assert script("""
        import dask.array, distributed, logging
        result = voxlens.read("in.zarr").apply("median", "threshold", "label")
        want = np.asarray(result)
        with distributed.Client(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None,
                                local_directory=".", silence_logs=logging.CRITICAL):
            print((dask.array.from_array(result, chunks=(2, 30, 31)).compute() == want).all())
        """, env={**os.environ, "PYTHONWARNINGS": "ignore"}) == "True\n"
