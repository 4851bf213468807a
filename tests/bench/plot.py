#!/usr/bin/python3
"""Draw time against radius from the tables of cliff-bench, a panel for each device and image."""
from __future__ import annotations

import argparse
import csv
from collections import defaultdict

from matplotlib import pyplot, ticker

CURVES = {"erode": "Ball", "erode:shape=diamond": "Diamond", "erode:shape=box": "Box", "median": "Median",
          "gaussian": "Gaussian, by σ"}
DEVICES = {"gpu": "GPU", "cpu": "CPU"}
IMAGES = {"lumps 3D": "256³", "lumps 2D": "4096²"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--output", default="docs/images/time-by-radius.png")
    arguments = parser.parse_args()
    points: dict[tuple[str, str, str], list[tuple[float, float]]] = defaultdict(list)
    for path in arguments.tables:
        with open(path, newline="") as file:
            for row in csv.DictReader(file):
                points[row["device"], row["image"], row["step"]].append((float(row["value"]), float(row["ms"])))
    figure, panels = pyplot.subplots(2, 2, figsize=(9, 6.5), sharex=True, sharey="row", layout="constrained")
    for line, (device, device_title) in zip(panels, DEVICES.items()):
        for panel, (image, image_title) in zip(line, IMAGES.items()):
            for step, title in CURVES.items():
                panel.loglog(*zip(*points[device, image, step]), ".-", label=title)
            panel.set(title=f"{device_title}, {image_title} uint16", xlabel="Radius, in voxels", ylabel="Time, in ms",
                      xticks=[0.5, 1, 2, 5, 10, 20, 50])
            for axis in panel.xaxis, panel.yaxis:
                axis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}"))
            panel.grid(alpha=0.3)
            panel.label_outer()
    panels[0, 1].legend(frameon=False, loc="upper left")
    figure.savefig(arguments.output, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main()
