"""Other libraries, each behind one interface. Their data is on the device before the clock starts."""
from __future__ import annotations

import importlib
import os
from dataclasses import dataclass
from typing import Any, Callable


@dataclass(frozen=True)
class Prepared:
    run: Callable[[], Any]  # Computes the result on the device, and waits for it.
    fetch: Callable[[Any], Any]  # Brings that result to the host.
    margin: int = 0  # Voxels at each edge where this peer has another border than ours.


@dataclass(frozen=True)
class Peer:
    name: str
    prepare: Callable[[Any], Prepared]  # Raises ImportError or OSError when the peer is absent.


@dataclass(frozen=True)
class Peers:
    gpu: bool

    def ndimage(self, call: Callable[[Any, Any, Any], Any], package: str = "ndimage") -> Peer:
        """CuPy on a GPU and SciPy on a CPU, as call(ndimage, array module, voxels)."""
        def prepare(voxels: Any) -> Prepared:
            arrays = importlib.import_module("cupy" if self.gpu else "numpy")
            module = importlib.import_module(("cupyx.scipy." if self.gpu else "scipy.") + package)
            resident = arrays.asarray(voxels)

            def run() -> Any:
                result = call(module, arrays, resident)
                if self.gpu:
                    arrays.cuda.Device().synchronize()
                return result

            def fetch(result: Any) -> Any:
                if isinstance(result, tuple):
                    return [float(value) for value in result]
                return result.get() if self.gpu else result

            return Prepared(run, fetch)

        return Peer("CuPy" if self.gpu else "SciPy", prepare)

    def fourier(self, kernel: Any) -> Peer:
        """Correlation by FFT, with zeros beyond the border."""
        mirrored = kernel[(slice(None, None, -1),) * kernel.ndim].copy()
        peer = self.ndimage(lambda m, xp, a: m.fftconvolve(a, xp.asarray(mirrored), "same"), "signal")
        return Peer(peer.name + " FFT", peer.prepare)

    def opencv(self, call: Callable[[Any, Any, Any], Any]) -> Peer:
        """As call(cv2, voxels, the last result), so that OpenCV can reuse its output's memory."""
        def prepare(voxels: Any) -> Prepared:
            os.environ["OPENCV_OPENCL_DEVICE"] = ":GPU:" if self.gpu else "disabled"
            os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")  # The loader that Voxlens uses.
            module = importlib.import_module("cv2")
            if self.gpu and not module.ocl.useOpenCL():
                raise ImportError("OpenCV has no OpenCL GPU")
            resident = module.UMat(voxels) if self.gpu else voxels
            last: Any = None

            def run() -> Any:
                nonlocal last
                last = call(module, resident, last)
                module.ocl.finish()
                return last

            return Prepared(run, lambda result: result.get() if isinstance(result, module.UMat) else result)

        return Peer("OpenCV OpenCL" if self.gpu else "OpenCV", prepare)

    def reconstruction(self, level: float) -> list[Peer]:
        """scikit-image's, from a mask of the voxels above the level."""
        def prepare(voxels: Any) -> Prepared:
            module, marker = importlib.import_module("skimage.morphology"), (voxels > level).astype(voxels.dtype)
            return Prepared(lambda: module.reconstruction(marker, voxels), lambda result: result)

        return [] if self.gpu else [Peer("scikit-image", prepare)]

    def watershed(self) -> list[Peer]:
        """The same three stages, and then the last alone. Its ties differ."""
        def prepare(whole: bool, voxels: Any) -> Prepared:
            ndimage, morphology, segmentation = map(
                importlib.import_module, ("scipy.ndimage", "skimage.morphology", "skimage.segmentation"))

            def landscape() -> tuple[Any, Any]:
                distances = ndimage.distance_transform_edt(voxels)
                levelled = morphology.reconstruction(distances - 1, distances)
                return -distances, morphology.label(morphology.local_maxima(levelled))

            given = None if whole else landscape()
            return Prepared(lambda: segmentation.watershed(*(given or landscape()), connectivity=3, mask=voxels),
                            lambda result: result)

        return [] if self.gpu else [Peer("scikit-image", lambda voxels: prepare(True, voxels)),
                                    Peer("its flooding alone", lambda voxels: prepare(False, voxels))]

    def npp(self, function: str, *arguments: Any) -> list[Peer]:
        """A function of npp.py."""
        def prepare(voxels: Any) -> Prepared:
            prepared: Prepared = getattr(importlib.import_module("npp"), function)(voxels, *arguments)
            return prepared

        return [Peer("NPP", prepare)] if self.gpu else []
