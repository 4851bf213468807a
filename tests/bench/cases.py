"""The cases that compare.py times, with their peers."""
from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any, Callable

import numpy as np

from peers import Peer, Peers

Shape = tuple[int, ...]
NPP_LAPLACE = "[-1 -3 -4 -3 -1;-3 0 6 0 -3;-4 6 20 6 -4;-3 0 6 0 -3;-1 -3 -4 -3 -1]"


@dataclass(frozen=True)
class Case:
    name: str
    step: str  # Or several, with " then " between them.
    dtype: str
    shape: Shape
    peers: list[Peer] = field(default_factory=list)
    tolerance: float = 0
    like: str | None = None  # The case whose speed per voxel, or per byte moved, this one should keep.
    data: Callable[[Any], Any] | None = None  # Turns random voxels into the input.


def ball(radius: int, ndim: int = 3) -> Any:
    return (np.mgrid[(slice(-radius, radius + 1),) * ndim] ** 2).sum(0) <= radius * radius


def inline(kernel: Any) -> str:
    planes = kernel.reshape(-1, *kernel.shape[-2:])
    return "[" + "|".join(";".join(" ".join(f"{w:g}" for w in row) for row in plane) for plane in planes) + "]"


def weights(*shape: int) -> Any:
    return np.random.default_rng(1).integers(-4, 12, shape)


def lumps(voxels: Any) -> Any:
    """A mask of touching lumps, eight voxels across."""
    coarse = voxels[::8, ::8, ::8] > 180
    return np.kron(coarse, np.ones((8, 8, 8), "u1"))


def specks(voxels: Any) -> Any:
    """A mask with one voxel in 65,536 set."""
    return ((voxels == 0) & (np.roll(voxels, 1) == 0)).astype("u1")


def porous(voxels: Any) -> Any:
    """A random mask that is 60% set."""
    return (voxels < 154).astype("u1")


def winding(voxels: Any) -> Any:
    """One path of 100 to and fro through every second row, which starts at 200."""
    path = np.zeros_like(voxels)
    path[::2], path[1::4, -1], path[3::4, 0], path[0, 0] = 100, 100, 100, 200
    return path


def filter_cases(peers: Peers, gpu: bool) -> list[Case]:
    cube = (512 if gpu else 256,) * 3
    ndi = peers.ndimage
    dense = weights(5, 5, 5).astype("f4")

    def erosion(radius: int) -> Case:
        peer = ndi(lambda m, xp, a: m.grey_erosion(a, footprint=xp.asarray(ball(radius)), mode="constant", cval=65535))
        compared = radius in ((1, 5, 10) if gpu else (5,))
        return Case(f"erode ball r={radius}", f"erode:radius={radius}", "uint16", cube, [peer] if compared else [])

    def gaussian(sigma: int) -> Case:
        return Case(f"Gaussian {sigma}", f"gaussian:sigma={sigma}", "float32", cube,
                    [ndi(lambda m, xp, a: m.gaussian_filter(a, sigma, mode="mirror"))], 1e-5)

    def median(radius: int) -> Case:
        peer = ndi(lambda m, xp, a: m.median_filter(a, 2 * radius + 1, mode="mirror"))
        compared = radius <= (2 if gpu else 1)
        return Case(f"median r={radius}", f"median:radius={radius}", "uint16", cube, [peer] if compared else [])

    return [
        *map(erosion, (1, 5, 10, 12, 20, 40)),
        Case("erode diamond r=20", "erode:shape=diamond,radius=20", "uint16", cube),
        Case("erode box 21", "erode:shape=box,radius=10", "uint16", cube,
             [ndi(lambda m, xp, a: m.minimum_filter(a, 21))]),
        Case("erode box 101", "erode:shape=box,radius=50", "uint16", cube, like="erode box 21"),
        Case("Laplacian ksize 1", "laplacian", "float32", cube, [ndi(lambda m, xp, a: m.laplace(a, mode="mirror"))],
             1e-4),
        *map(gaussian, (2, 8, 32) if gpu else (2, 16)),
        Case("dense 5", f"correlate:kernel={inline(dense)}", "float32", cube,
             [ndi(lambda m, xp, a: m.correlate(a, xp.asarray(dense), mode="mirror"))], 5e-3),
        Case("dense 31", f"correlate:kernel={inline(weights(31, 31, 31))},border=constant", "float32", cube,
             [peers.fourier(weights(31, 31, 31).astype("f4"))], 1),
        Case("min and max", "range", "uint16", cube, [ndi(lambda m, xp, a: (a.min(), a.max()))]),
        *map(median, (1, 2, 5, 10)),
        Case("three slices of 512³, p95 of r=1..10", "slices", "uint16", (512,) * 3),
        *([Case("upload and download", "transfers", "uint16", cube)] if gpu else []),
    ]


def mask_cases(peers: Peers, gpu: bool) -> list[Case]:
    cube = (512 if gpu else 256,) * 3
    ndi = peers.ndimage
    return [
        Case("label", "label", "uint8", cube, [ndi(lambda m, xp, a: m.label(a)[0])], data=lumps),
        Case("distance", "distance", "uint8", cube, [ndi(lambda m, xp, a: m.distance_transform_edt(a))], 1e-4,
             data=lumps),
        Case("distance, far from any zero", "distance", "uint8", cube,
             [ndi(lambda m, xp, a: m.distance_transform_edt(a))], 1e-4, data=lambda voxels: 1 - specks(voxels)),
        Case("binary ball r=30", "dilate:radius=30", "uint8", cube, data=specks),
        Case("binary ball r=100", "dilate:radius=100", "uint8", cube, data=specks, like="binary ball r=30"),
        Case("fill holes", "fillholes", "uint8", cube, [ndi(lambda m, xp, a: m.binary_fill_holes(a).view("u1"))],
             data=lumps),
        Case("watershed", "watershed", "uint8", cube, data=lumps),
        Case("watershed, porous" + ("" if gpu else " 138³"), "watershed", "uint8", cube if gpu else (138,) * 3,
             peers.watershed(), math.inf, data=porous),
        Case("reconstruct, winding 2048²", "threshold:above=150 then reconstruct", "uint8", (2048, 2048),
             peers.reconstruction(150), data=winding),
    ]


def median_image_cases(peers: Peers, gpu: bool) -> list[Case]:
    def case(radius: int) -> Case:
        side = 2 * radius + 1
        own = [peers.ndimage(lambda m, xp, a: m.median_filter(a, side, mode="nearest"))] if radius <= 10 else []
        return Case(f"2D median r={radius}, 4096²", f"median:radius={radius},border=replicate",
                    "uint16" if gpu else "uint8", (4096, 4096),
                    own if gpu else [peers.opencv(lambda m, a, out: m.medianBlur(a, side, out))])

    return list(map(case, (3, 10, 30) if gpu else range(1, 51)))


def image_cases(peers: Peers, gpu: bool) -> list[Case]:
    square = (8192 if gpu else 4096,) * 2
    cv, npp = peers.opencv, peers.npp
    disc, dense = ball(10, 2).astype("u1"), weights(9, 9)
    divisor = int(dense.sum())
    return [
        Case("2D erode 3x3", "erode:shape=box", "uint8", square,
             [cv(lambda m, a, out: m.erode(a, np.ones((3, 3), "u1"), out)), *npp("erode3x3")]),
        Case("2D erode disc r=10", "erode:radius=10", "uint8", square,
             [cv(lambda m, a, out: m.erode(a, disc, out)), *npp("erode", disc)]),
        Case("2D Laplacian ksize 5", "laplacian:ksize=5,type=int16", "uint8", square,
             [cv(lambda m, a, out: m.Laplacian(a, m.CV_16S, out, ksize=5)), *npp("laplacian5")]),
        *([Case("2D Laplace with NPP's weights", f"correlate:kernel={NPP_LAPLACE},type=int16", "uint8", square,
                npp("laplace"))] if gpu else []),
        Case("2D dense 9x9", f"correlate:kernel={inline(dense)},divisor={divisor},type=uint8", "uint8", square,
             [cv(lambda m, a, out: m.filter2D(a, -1, (dense / divisor).astype("f4"), out)),
              *npp("correlate", dense, divisor)], 1),
        Case("2D dense 127x127", f"correlate:kernel={inline(weights(127, 127))},border=constant", "float32", square,
             [peers.fourier(weights(127, 127).astype("f4"))], 1),
        Case("2D min and max", "range", "uint8", square, [cv(lambda m, a, out: m.minMaxLoc(a)[:2]), *npp("min_max")]),
    ]


def variant_cases(bases: list[Case], gpu: bool) -> list[Case]:
    named = {case.name: case for case in bases}
    odd = (211, 387, 509)

    def variant(base: str, label: str, settings: str = "", **changes: Any) -> Case:
        step = changes.pop("step", named[base].step)
        step += ("," if ":" in step else ":") + settings if settings else ""
        return replace(named[base], name=f"{base}, {label}", step=step, peers=[], like=base, **changes)

    side = named["erode ball r=5"].shape[0]
    return [
        *(variant(base, "509x387x211", shape=odd)
          for base in ("erode ball r=5", "erode box 21", "Laplacian ksize 1", "Gaussian 2", "dense 5", "min and max")),
        variant("erode ball r=5", "uint8", dtype="uint8"),
        variant("erode ball r=5", "float32", dtype="float32"),
        variant("erode ball r=5", "reflect", "border=reflect"),
        variant("erode ball r=5", "wrap", "border=wrap"),
        variant("erode ball r=5", "radii 7x5x3", step="erode:radius=7x5x3"),
        variant("erode ball r=5", "ten times the voxels", shape=(10 * side, side, side)),
        variant("erode box 21", "int32", dtype="int32"),
        variant("Gaussian 2", "uint16", dtype="uint16"),
        variant("Gaussian 2", "float64", dtype="float64"),
        variant("Gaussian 2", "constant", "border=constant"),
        variant("2D erode disc r=10", "odd size", shape=(7919, 8111) if gpu else (3989, 4057)),
        variant("2D dense 9x9", "odd size", shape=(7919, 8111) if gpu else (3989, 4057)),
    ]


def all_cases(gpu: bool) -> list[Case]:
    peers = Peers(gpu)
    kinds = filter_cases, mask_cases, image_cases, median_image_cases
    bases = [case for cases in kinds for case in cases(peers, gpu)]
    return bases + variant_cases(bases, gpu)
