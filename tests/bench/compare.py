#!/usr/bin/python3
"""Time Voxlens and its peers on the same random data, check that they agree, and print Markdown tables."""
from __future__ import annotations

import argparse
import functools
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from cases import Case, Shape, all_cases
from peers import Peer


@functools.lru_cache(maxsize=2)
def random_voxels(dtype: str, shape: Shape) -> Any:
    rng = np.random.default_rng(0)
    if np.dtype(dtype).kind == "f":
        return rng.random(shape, np.dtype(dtype))
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, np.dtype(dtype), endpoint=True)


def time_ours(case: Case, voxels: Any, program: str, device: str, folder: Path) -> dict[str, Any]:
    voxels.tofile(folder / "in")
    size = (*case.shape[::-1], 1)[:3]
    output = ["--output", str(folder / "out")] if case.peers else []
    command = [program, str(folder / "in"), "--size", *map(str, size), "--type", case.dtype, "--device", device,
               *output, "--step", *case.step.split(" then ")]
    # Python's copy of the environment: the OpenCL loader, which peers bring in, cuts up the real one.
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=dict(os.environ))
    figures: dict[str, Any] = json.loads(done.stdout)
    if case.peers:
        figures["result"] = figures.get("range") or np.fromfile(folder / "out", figures["type"]).reshape(case.shape)
    figures["bytes"] = voxels.nbytes + (voxels.size * np.dtype(figures["type"]).itemsize if "type" in figures else 0)
    figures["voxels"] = voxels.size
    figures["scratch"] = max(0, figures.get("scratch_bytes", 0)) / voxels.nbytes
    return figures


def time_peer(peer: Peer, case: Case, voxels: Any, ours: Any) -> tuple[float, bool] | None:
    """The median time in ms and whether the results agree, or None for a peer that is absent."""
    try:
        prepared = peer.prepare(voxels)
    except (ImportError, OSError):
        return None
    times: list[float] = []
    while len(times) < 3 or (len(times) < 31 and sum(times) < 1000):
        start = time.perf_counter()
        result = prepared.run()
        times.append((time.perf_counter() - start) * 1000)
    inner = (slice(prepared.margin, -prepared.margin or None),) * np.ndim(ours)
    a, b = np.asarray(prepared.fetch(result))[inner], np.asarray(ours)[inner]
    return statistics.median(times), bool((np.maximum(a, b) - np.minimum(a, b)).max() <= case.tolerance)


def figure(value: float) -> str:
    """Three significant digits."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def report_peers(case: Case, voxels: Any, ours: dict[str, Any]) -> bool:
    own = [f"{case.name}, {case.dtype}", figure(ours["ms"]), figure(ours["ms"] / ours["copy_ms"]),
           f"{ours['scratch']:.1f}"]
    agreed = True
    if not case.peers:
        print_row(*own, "", "", "")
    for index, peer in enumerate(case.peers):
        cells = own if index == 0 else [""] * len(own)
        if (timed := time_peer(peer, case, voxels, ours["result"])) is None:
            print_row(*cells, peer.name, "absent", "")
            continue
        print_row(*cells, peer.name, figure(timed[0]),
                  figure(timed[0] / ours["ms"]) + ("" if timed[1] else " RESULTS DIFFER"))
        agreed &= timed[1]
    return agreed


def report_likeness(case: Case, ours: dict[str, Any], base: dict[str, Any]) -> None:
    ratio = ours["ms"] / base["ms"] / max(ours[key] / base[key] for key in ("voxels", "bytes"))
    print_row(case.name, figure(ours["ms"]), figure(ours["ms"] / ours["copy_ms"]), f"{ours['scratch']:.1f}",
              figure(ratio))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--program", default="build/bin/kernel-bench")
    parser.add_argument("--only", default="", help="a regular expression for the names of the cases")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    cases = [case for case in all_cases(arguments.device == "gpu") if re.search(arguments.only, case.name)]
    done: dict[str, dict[str, Any]] = {}
    agreed, variants = True, False
    print_heading("Case", "Voxlens, ms", "÷ copy", "Scratch ÷ volume", "Peer", "Peer, ms", "Speed-up")
    with tempfile.TemporaryDirectory() as folder:
        for case in sorted(cases, key=lambda case: case.like is not None):
            if arguments.no_peers:
                case.peers.clear()
            voxels = random_voxels(case.dtype, case.shape)
            voxels = case.data(voxels) if case.data else voxels
            ours = done[case.name] = time_ours(case, voxels, arguments.program, arguments.device, Path(folder))
            if case.like in done:
                if not variants:
                    print_heading("Variant", "Voxlens, ms", "÷ copy", "Scratch ÷ volume", "÷ its case")
                variants = True
                report_likeness(case, ours, done[case.like])
            else:
                agreed &= report_peers(case, voxels, ours)
            ours.pop("result", None)
    print("\nDevice:", *{ours["device"] for ours in done.values()})
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
