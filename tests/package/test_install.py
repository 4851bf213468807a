"""What `cmake --install` leaves, used from a folder with a space in its name."""
import configparser
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROJECT = Path(__file__).resolve().parents[2]


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "a prefix"
    output_of("cmake", "--install", os.environ["VOXLENS_BUILD"], "--prefix", folder)
    return folder


@pytest.fixture
def window(prefix):
    if not (prefix / "bin/voxlens").exists():
        pytest.skip("built without the window")


def test_the_example_builds_against_the_cmake_package(prefix, tmp_path):
    output_of("cmake", "-S", PROJECT / "library/example", "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    z, y, x = np.mgrid[-2:3, -4:5, -4:5]
    assert f"has {np.count_nonzero(x * x + y * y + 4 * z * z <= 16)} voxels" in output_of(tmp_path / "example")
    assert "Object 1 has a mean" in output_of(tmp_path / "count")
    needed = output_of("readelf", "-d", next(prefix.rglob("libvoxlens-compute.so")))
    assert not re.search("tiff|hdf5|png|voxlens-io", needed)
    (tmp_path / "cut.dcm").write_bytes(bytes(128) + b"DICM")
    refusal = subprocess.run([tmp_path / "count", tmp_path / "cut.dcm"], capture_output=True, text=True).stderr
    assert "cut.dcm" in refusal and "voxlens-dicom" not in refusal


def test_the_installed_program_finds_its_dicom_decoder(prefix, tmp_path):
    (tmp_path / "cut.dcm").write_bytes(bytes(128) + b"DICM")
    done = subprocess.run([prefix / "bin/voxlens-cli", "info", tmp_path / "cut.dcm"], capture_output=True, text=True)
    assert done.returncode == 1 and "cut.dcm" in done.stderr and "voxlens-dicom" not in done.stderr


def test_the_man_pages_hold_every_flag_and_step(prefix):
    cli = prefix / "bin/voxlens-cli"

    def page(name):
        return output_of("man", "-M", prefix / "share/man", "--nh", name, env={**os.environ, "MANWIDTH": "200"})

    commands = re.findall(r"^  ([a-z]+) ", output_of(cli, "--help"), re.M)
    flags = {flag for command in commands for flag in re.findall(r"--[a-z-]+", output_of(cli, command, "--help"))}
    assert {"--memory", "--roi"} < flags <= set(re.findall(r"--[a-z-]+", page("voxlens-cli")))
    steps = set(re.findall(r"^  ([a-z]\w*) ", output_of(cli, "ops"), re.M))
    assert {"erode"} < steps <= set(re.findall(r"\w+", page("voxlens-operations")))


def test_every_link_of_the_installed_manual_leads_somewhere(prefix):
    links = [(page, *link) for page in (prefix / "share/doc/voxlens").rglob("*.md")
             for link in re.findall(r"\w\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())]
    assert len(links) > 20
    for page, file, anchor in links:
        target = page.parent / (file or page.name)
        assert target.is_file(), (page, file)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], (page, file)


@pytest.mark.parametrize("line, offered", [
    ("voxlens-cli st", ["stats"]), ("voxlens-cli run a --ov", ["--overwrite"]), ("voxlens-cli ops ero", ["erode"]),
    ("voxlens-cli run a --step gau", ["gaussian"]), ("voxlens-cli run a --step open:ra", ["radius="]),
    ("voxlens-cli run a --step open:radius=2,sh", ["2,shape="]), ("voxlens-cli stats --device g", ["gpu"])])
def test_completion(prefix, line, offered):
    words = shlex.join(re.findall(r"[:=]|[^ :=]+", line))
    script = f"""source /usr/share/bash-completion/bash_completion; source "$0"
        COMP_LINE={shlex.quote(line)} COMP_POINT={len(line)} COMP_WORDS=({words})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _voxlens voxlens-cli; echo "${{COMPREPLY[@]}}" """
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    completion = prefix / "share/bash-completion/completions/voxlens-cli"
    assert output_of("bash", "-c", script, completion, env=environment).split() == offered


def test_the_desktop_files_are_valid_and_name_known_types(prefix, window):
    entry = prefix / "share/applications/voxlens.desktop"
    output_of("desktop-file-validate", entry)
    report = subprocess.run(["appstreamcli", "validate", "--no-net", *(prefix / "share/metainfo").iterdir()],
                            capture_output=True, text=True)
    # The project has no address of its own to give.
    assert report.returncode == 0 or re.findall(r"^[EW]: .* (\S+)$", report.stdout, re.M) == ["url-homepage-missing"]
    output_of("update-mime-database", prefix / "share/mime")
    known = (prefix / "share/mime/types").read_text().split() + Path("/usr/share/mime/types").read_text().split()
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry)
    assert set(parser["Desktop Entry"]["MimeType"].strip(";").split(";")) <= set(known)
    assert (prefix / "share/icons/hicolor/scalable/apps" / (parser["Desktop Entry"]["Icon"] + ".svg")).exists()


@pytest.mark.parametrize("source, header, allowed", [
    ("io/a.cpp", '"compute/image/image.h"', True), ("io/a.cpp", '"compute/pipeline/engine.h"', False),
    ("compute/ops/a.h", '"compute/pipeline/step.h"', False), ("compute/image/a.h", "<QString>", False),
    ("gui/display/a.cpp", '"gui/document/document.h"', False), ("gui/views/a.cpp", '"gui/render/scene.h"', True),
    ("gui/views/a.cpp", "<vtkNew.h>", False), ("app/cli/a.cpp", '"gui/display/wording.h"', False),
    ("workflow/a.cpp", "<QString>", False)])
def test_the_build_refuses_a_dependency_that_points_the_wrong_way(tmp_path, source, header, allowed):
    (tmp_path / source).parent.mkdir(parents=True)
    (tmp_path / source).write_text(f"#include {header}\n")
    done = subprocess.run(["cmake", f"-DROOT={tmp_path}", "-P", PROJECT / "cmake/check_layers.cmake"],
                          capture_output=True, text=True)
    assert (done.returncode == 0, source in done.stderr) == (allowed, not allowed)
