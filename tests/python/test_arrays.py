"""The functions on arrays: what they take, what they give, and what they refuse."""
import gc
import inspect
import json
import mmap
import weakref

import numpy as np
import pytest
from conftest import blobs, cli, noise, same, script
from scipy import ndimage

import voxlens

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"]


def box_minimum(array):
    return ndimage.minimum_filter(array, 3, mode="nearest")


def test_every_operation_has_a_function_with_its_parameters_and_help():
    for operation in json.loads(cli("ops", "--json")):
        function = getattr(voxlens, operation["name"])
        names = {name.rstrip("_") for name in inspect.signature(function).parameters}
        assert {parameter["name"] for parameter in operation["parameters"]} - names == {"from"}
        assert operation["help"] in " ".join(function.__doc__.split())


def test_the_default_in_a_signature_is_the_steps_own():
    image = voxlens.Image(noise())
    for name in "erode", "gaussian", "convolve", "nlmeans", "rotate":
        function = getattr(voxlens, name)
        stored = json.loads(function(image).recipe)["steps"][0]["parameters"]
        for parameter in inspect.signature(function).parameters.values():
            if parameter.name in stored:
                assert str(stored[parameter.name]) == str(parameter.default), (name, parameter)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("order", "<>")
def test_every_type_and_byte_order(dtype, order):
    array = noise(dtype=dtype)
    same(voxlens.erode(array.astype(array.dtype.newbyteorder(order)), shape="box"), box_minimum(array))


@pytest.mark.parametrize("view", [
    np.asfortranarray, lambda a: a[::-1, 1::2, ::-3], lambda a: a.T, lambda a: a[3], lambda a: a[3:4],
    lambda a: a[:, :1], lambda a: a[..., :1], lambda a: a[2, 5], lambda a: a[:1, :1, :1],
    lambda a: np.broadcast_to(a[0], a.shape),
    lambda a: np.frombuffer(b"." + a.tobytes(), a.dtype, offset=1).reshape(a.shape)])
def test_every_layout_in_memory(view):
    array = view(noise())
    before = array.copy()
    same(voxlens.erode(array, shape="box"), box_minimum(before))
    same(array, before)


def test_a_read_only_array_that_ends_where_its_memory_does(tmp_path):
    array = noise((2, 4, 16, 32))
    array.tofile("voxels")
    with open("voxels", "rb") as file:
        mapped = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), array.dtype).reshape(array.shape)
    same(voxlens.erode(mapped, shape="box"), np.stack([box_minimum(channel) for channel in array]))


def test_bool_is_a_mask_and_stays_bool_while_the_result_is_one():
    mask = blobs()
    same(voxlens.dilate(mask, shape="diamond"), ndimage.binary_dilation(mask))
    same(voxlens.invert(mask), ~mask)
    assert (voxlens.label(mask).dtype, voxlens.distance(mask).dtype) == ("uint32", "float32")
    assert voxlens.convert(mask, type=np.uint8).dtype == "uint8"


def test_the_mask_that_one_call_gives_is_a_mask_to_the_next():
    array = noise()
    mask = voxlens.threshold(array, above=60000)
    same(voxlens.invert(mask), 1 - mask)
    table = voxlens.measure(mask, voxlens.Image(array, spacing=2, unit="mm"))
    assert len(table["label"]) == ndimage.label(mask)[1] and table["volume"].sum() == 8 * mask.sum()


@pytest.mark.parametrize("values, dtype", [
    ([-5, 7], "int32"), ([0, 2**32 - 1], "uint32"), ([-1, 2**53 - 1], "float64")])
def test_64_bit_integers_become_what_a_file_of_them_does(values, dtype):
    np.save("wide.npy", np.array([values]))
    same(voxlens.flip(np.array([values])), np.array([values[::-1]], dtype))
    assert voxlens.read("wide.npy").dtype == dtype


def test_channels_and_time_are_filtered_apart_in_any_order_of_axes():
    array = noise((2, 3, 5, 8, 9))
    want = ndimage.minimum_filter(array, (1, 1, 3, 3, 3), mode="nearest")
    same(voxlens.erode(array, shape="box"), want)
    same(voxlens.erode(array.transpose(4, 0, 2, 3, 1), shape="box", layout="xtzyc"), want.transpose(4, 0, 2, 3, 1))
    same(voxlens.channel(array, index=1), array[:, 1])
    same(voxlens.project(array[0, 0]), array[0, 0].max(0))


def test_what_looks_like_a_photograph_is_asked_about():
    photo = noise((40, 50, 3), "uint8")
    with pytest.warns(voxlens.VoxlensWarning, match='layout="yxc"'):
        voxlens.erode(photo)
    np.testing.assert_allclose(voxlens.grey(photo, layout="yxc"), photo @ [0.2126, 0.7152, 0.0722], atol=1)


def test_tuples_are_in_numpys_order_and_step_text_is_not():
    array = noise()
    want = ndimage.maximum_filter(array, (1, 3, 7), mode="nearest")
    same(voxlens.dilate(array, shape="box", radius=(0, 1, 3)), want)
    same(voxlens.dilate(array.T, shape="box", radius=np.array([3, 1, 0]), layout="xyz"), want.T)
    same(voxlens.dilate(array.T, element=np.ones((7, 3, 1)), layout="xyz"), want.T)
    assert voxlens.Image(array, layout="xyz", spacing=(1, 2, 3)).spacing == (1, 2, 3)
    with pytest.warns(voxlens.VoxlensWarning, match='"1mm"'):
        voxlens.resample(array, spacing=1, input_spacing=(4, 2, 2), unit="mm")
    same(voxlens.dilate(array, shape="box", radius="1.5um", spacing=(2, 1.5, 0.5), unit="um"), want)
    same(voxlens.run(array, "dilate:shape=box,radius=3x1x0"), want)
    assert voxlens.resample(array, spacing="2mm", input_spacing=(4, 2, 2), unit="mm").shape == (18, 20, 23)


@pytest.mark.parametrize("step", ["gaussian:sigma=0", "crop", "convert:type=float32", "mask:with=ones", "erode"])
def test_a_result_is_the_callers_own(step):
    array = noise(dtype="float32")
    before = array.copy()
    first = voxlens.run(array, step, images={"ones": np.ones(array.shape, bool)})
    want = first.copy()
    first[...] = 0
    same(array, before)
    same(voxlens.run(array, step, images={"ones": np.ones(array.shape, bool)}), want)


def test_a_changed_array_gives_a_new_result_and_a_dropped_one_is_freed():
    array = noise()
    kept = voxlens.erode(array, shape="box")
    want = box_minimum(array)
    array[...] = 7
    assert (voxlens.erode(array) == 7).all() and voxlens.stats(array)["max"] == 7
    same(kept, want)
    gone = weakref.ref(array)
    del array
    voxlens.erode(noise())
    gc.collect()
    assert gone() is None


def test_contiguous_input_is_not_copied():
    grown = script("""
        import resource
        array = np.full((200, 1024, 1024), 3, "uint8")
        voxlens.run(array[:3], "crop:width=8", "erode", device="cpu"), voxlens.stats(array[:3], device="cpu")
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        assert voxlens.stats(array, device="cpu")["max"] == 3
        print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / array.nbytes)""")
    assert float(grown) < 0.3


def test_a_recipe_runs_from_a_file_an_export_text_or_a_dict():
    array = noise()
    np.save("in.npy", array)
    steps = ["gaussian:sigma=2", "arithmetic:op=subtract,with=input"]
    cli("run", "in.npy", *(word for step in steps for word in ("--step", step)), "-o", "out.nrrd")
    want = np.asarray(voxlens.read("out.nrrd"))
    text = voxlens.Image(array).apply(*steps).recipe
    with open("steps.json", "w") as file:
        file.write(text)
    for recipe in "steps.json", "out.nrrd", text, json.loads(text):
        same(voxlens.run(array, recipe=recipe), want)
    same(np.asarray(voxlens.Image(array).apply("invert").apply(recipe=text)), voxlens.run(~array, *steps))


def test_a_model_classifies_as_on_the_command_line(tmp_path):
    truth = blobs((60, 70))
    np.save("in.npy", (truth * 100 + noise(truth.shape, "float32") / 5).astype("float32"))
    np.save("marks.npy", ((truth + 1) * (noise(truth.shape) < 9000)).astype("uint8"))
    cli("train", "in.npy", "--scribbles", "marks.npy", "-o", "a,b=c.json")
    classes = voxlens.classify(np.load("in.npy"), model=tmp_path / "a,b=c.json")
    assert (classes == truth + 1).mean() > 0.95
    same(voxlens.classify(np.load("in.npy"), model=(tmp_path / "a,b=c.json").read_text()), classes)


def test_a_warning_points_at_the_callers_line_and_names_a_keyword():
    labels = ndimage.label(blobs())[0]
    with pytest.warns(voxlens.VoxlensWarning, match='perobject.*content="intensity"') as caught:
        voxlens.erode(labels)
    assert [warning.filename for warning in caught] == [__file__]
    voxlens.erode(labels, content="intensity")


@pytest.mark.parametrize("call, said", [
    (lambda a: voxlens.erode(a, radios=2), "radius="), (lambda a: voxlens.erode(a, 2), "radius="),
    (lambda a: voxlens.erode(a, radius=-1), "from 0 to 255"), (lambda a: voxlens.erode(a, radius={}), "from 0 to 255"),
    (lambda a: voxlens.erode(a, radius=(1, 2, 3, 4)), "z, y, x"),
    (lambda a: voxlens.erode(a, radius=("1um", 1)), "unit"),
    (lambda a: voxlens.gaussian(a, sigma=(2, 2, 0), layout="yxc"), r"\(y, x\)"), (voxlens.mask, "with_="),
    (lambda a: voxlens.mask(a, with_=a, mask=a), "with_="),
    (lambda a: voxlens.erode(a, shape="blob"), "ball"), (lambda a: voxlens.erode(a, element=3), "an array"),
    (lambda a: voxlens.erode(a, element=a[0, :3, :3], radius=2), "exclude"),
    (lambda a: voxlens.erode(a.astype(complex)), "uint8"), (lambda a: voxlens.erode(a[:0]), "empty"),
    (lambda a: voxlens.erode(np.array([2**60])), r"2\*\*53"), (lambda a: voxlens.erode(None), "1 to 5 axes"),
    (lambda a: voxlens.erode(a[None, None, None]), "1 to 5 axes"), (lambda a: voxlens.erode("a.tif"), "voxlens.read"),
    (lambda a: voxlens.erode([[1], [1, 2]]), "must be an array"),
    (lambda a: voxlens.erode(np.ma.masked_less(a, 9999)), "masked"),
    (lambda a: voxlens.erode(a, spacing=(1, 2)), "each axis"), (lambda a: voxlens.erode(a, spacing=0), "above 0"),
    (lambda a: voxlens.erode(a, unit="mile"), "mm, um"), (lambda a: voxlens.erode(a, content="x"), "mask"),
    (lambda a: voxlens.erode(a, layout="yx"), "3 different letters"), (lambda a: voxlens.erode(a, device="tpu"), "gpu"),
    (lambda a: voxlens.erode(a, progress=True), "function"), (lambda a: voxlens.run(a, "blur"), "gaussian"),
    (lambda a: voxlens.run(a, ["erode"]), "text such as"), (lambda a: voxlens.measure(a, columns=["size"]), "feret"),
    (lambda a: voxlens.erode(voxlens.Image(a), spacing=2), "its own spacing")])
def test_a_wrong_call_says_what_is_accepted(call, said):
    with pytest.raises(voxlens.ArgumentError, match=said):
        call(noise())


def test_a_step_that_does_not_suit_the_image_is_an_error():
    with pytest.raises(voxlens.Error, match="no unit"):
        voxlens.erode(noise(), radius="1mm")
    with pytest.raises(voxlens.Error, match="23"):
        voxlens.mask(noise(), with_=np.ones((2, 2), bool))
