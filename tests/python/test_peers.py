"""Each row of the table in docs/python.md holds, and measurements agree with scikit-image's."""
import csv
import io
import re

import numpy as np
import pytest
import skimage.filters
import skimage.measure
import skimage.morphology
import skimage.segmentation
from conftest import PROJECT, blobs, cli, noise
from scipy import ndimage

import voxlens

ROWS = re.findall(r"^\| `(.+?)` \| `(voxlens\..+?)` \|", (PROJECT / "docs/python.md").read_text(), re.M)


def test_the_table_is_found():
    assert len(ROWS) > 20


@pytest.mark.parametrize("theirs, ours", ROWS)
@pytest.mark.parametrize("shape", [(12, 40, 45), (61, 50)])
def test_a_row_of_the_table(theirs, ours, shape):
    mask = blobs(shape)
    names = {"a": (ndimage.gaussian_filter(noise(shape, "float32"), 1) * 20 + 5000).astype("uint16"),
             "f": noise(shape, "float32"), "m": mask, "labels": ndimage.label(mask)[0], "np": np,
             "k": noise((3, 4, 5)[-len(shape):], "float32") / 100, "s": (2.0, 0.7, 0.5)[-len(shape):],
             "ball": skimage.morphology.ball if len(shape) == 3 else skimage.morphology.disk,
             "ndimage": ndimage, "voxlens": voxlens, **vars(skimage)}
    want, got = eval(theirs, names), eval(ours, names)
    assert got.shape == want.shape
    np.testing.assert_allclose(got, want, atol=1e-5 * np.abs(want).max() if want.dtype.kind == "f" else 0)


def test_measure_agrees_with_regionprops():
    labels, values = skimage.measure.label(blobs(), connectivity=1) * 3, noise((12, 40, 45))
    table = voxlens.measure(labels, intensity=values, columns=["euler", "sum"], spacing=(2, 0.5, 0.25), unit="um")
    want = skimage.measure.regionprops_table(labels, values, [
        "label", "area", "centroid", "bbox", "intensity_mean", "intensity_max", "euler_number"])
    for ours, theirs in {"label": "label", "voxels": "area", "centroid_z": "centroid-0", "centroid_x": "centroid-2",
                         "box_y": "bbox-1", "mean": "intensity_mean", "max": "intensity_max",
                         "euler": "euler_number"}.items():
        np.testing.assert_allclose(table[ours], want[theirs], err_msg=ours)
    np.testing.assert_allclose(table["volume"], want["area"] / 4)
    assert table["label"].dtype == "int64" and set(table["unit"]) == {"um"}


def test_measure_gives_the_command_lines_table():
    steps = ["gaussian:sigma=2", "threshold", "watershed"]
    table = voxlens.measure(voxlens.read("sample:cells", channel=0).apply(*steps), columns="all")
    text = cli("measure", "sample:cells", "--channel", 0, "--columns", "all", *(f"--step={step}" for step in steps))
    rows = list(csv.DictReader(io.StringIO(text)))
    assert list(table) == list(rows[0])
    for name in set(table) - {"unit"}:
        np.testing.assert_array_equal(table[name], [float(row[name] or "nan") for row in rows], name)


def test_measure_of_nothing_has_its_columns():
    table = voxlens.measure(np.zeros((4, 5), bool), np.ones((4, 5)))
    assert {"label", "mean"} < set(table) and {len(column) for column in table.values()} == {0}


def test_stats_agrees_with_numpy():
    array, mask = noise((12, 40, 45), "float32"), blobs()
    array[tuple(np.argwhere(mask)[0])] = np.nan
    inside = np.where(mask, array, np.nan).astype(float)
    assert voxlens.stats(array, mask) == {
        "min": np.nanmin(inside), "max": np.nanmax(inside), "count": mask.sum() - 1, "nan_count": 1,
        "mean": pytest.approx(np.nanmean(inside)), "std": pytest.approx(np.nanstd(inside)),
        "min_at": np.unravel_index(np.nanargmin(inside), mask.shape),
        "max_at": np.unravel_index(np.nanargmax(inside), mask.shape)}
    assert voxlens.stats(array, mask & False)["mean"] is None
    channels = noise((3, 8, 9))
    found = voxlens.stats(channels, layout="cyx")
    assert (found["channel"], found["max"]) == ([0, 1, 2], channels.max((1, 2)).tolist())
