"""The manual's examples, the wheel, the type stubs and the window."""
import os
import re
import subprocess
import sys

import pytest
from conftest import BUILD, PROJECT, script

needs_window = pytest.mark.skipif(not (BUILD / "bin/voxlens").exists(), reason="built without the window")


def test_the_examples_of_the_manual_run():
    examples = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(), re.S)
    assert len(examples) >= 4
    script("\n".join(example for example in examples if "napari" not in example))
    assert os.path.exists("bone.nii.gz")


def test_the_wheel_installs_without_a_network_and_finds_its_decoders(tmp_path):
    apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    python = tmp_path / "an env/bin/python"
    for command in ([sys.executable, "-m", "venv", "--system-site-packages", "an env"],
                    [python, "-m", "pip", "wheel", "--no-index", "--no-deps", PROJECT,
                     f"--config-settings=built={BUILD}"],
                    [python, "-m", "pip", "install", "--no-index", "--find-links=.", "--ignore-installed", "--no-deps",
                     "voxlens"]):
        subprocess.run(command, check=True, env={**apart, "PYTHONDONTWRITEBYTECODE": "1"})
    (tmp_path / "cut.dcm").write_bytes(bytes(128) + b"DICM")
    done = subprocess.run([python, "-c", "import voxlens; print(voxlens.__file__, voxlens.dilate([0, 7, 0]));"
                           "voxlens.read('cut.dcm')"], capture_output=True, text=True, env=apart)
    assert "an env" in done.stdout and "[7 7 7]" in done.stdout
    assert "voxlens.Error" in done.stderr and "voxlens-dicom" not in done.stderr


def test_the_stubs_tell_arrays_from_images_and_catch_a_wrong_choice(tmp_path):
    (tmp_path / "use.py").write_text("import numpy, voxlens\nreveal_type(voxlens.open(numpy.ones(3), radius=(1, 2)))\n"
                                     "reveal_type(voxlens.open(voxlens.read('a')))\nvoxlens.open([1], shape='blob')\n")
    said = subprocess.run([sys.executable, "-m", "mypy", "use.py"], capture_output=True, text=True).stdout
    assert re.search(r"use.py:2: .*ndarray.*\nuse.py:3: .*Image.*\nuse.py:4: error", said), said


@needs_window
@pytest.mark.parametrize("shown", ["image", "np.asarray(image), mask, voxlens.label(mask)"])
def test_view_shows_the_window_and_tidies_up_after_it(shown, tmp_path):
    (tmp_path / "temporary").mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path / "temporary"), "XDG_CONFIG_HOME": str(tmp_path),
                   "QT_QPA_PLATFORM": "xcb", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    assert script(f"""
        import glob, json, os, time
        image = voxlens.read("sample:cells", channel=0, spacing=2).apply("median")
        mask = np.asarray(voxlens.threshold(image))
        window = voxlens.view({shown})
        def document():
            copies = glob.glob("**/*.voxlens", recursive=True)
            return json.dumps(json.load(open(copies[0]))) if copies else ""
        while window.poll() is None and not ("median" in document() or "layer 2" in document()):
            time.sleep(0.2)
        print(window.poll())
        window.terminate()
        window.wait()
        print(glob.glob("temporary/voxlens-view*"))
        """, before=["xvfb-run", "--auto-servernum"], env=environment) == "None\n[]\n"


@needs_window
@pytest.mark.parametrize("patience, told_by", [(600, "error"), (0, "warning")])
def test_view_without_a_display_says_so_however_slowly_the_window_starts(patience, told_by):
    shown = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    assert script(f"""
        import queue, warnings
        told = queue.Queue()
        warnings.showwarning = lambda message, *_: told.put(f"warning: {{message}}")
        voxlens._window._START_SECONDS = {patience}
        try:
            voxlens.view(np.ones((3, 3)))
        except voxlens.Error as error:
            told.put(f"error: {{error}}")
        print(told.get())""", env={name: value for name, value in os.environ.items() if name not in shown}
                  ).startswith(f"{told_by}: there is no display")
