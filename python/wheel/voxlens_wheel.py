"""Builds the wheel for pip with CMake and the standard library, so that nothing has to be downloaded first.

The setting `built=FOLDER` packs the package of a finished build instead of compiling.
"""
import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def _version() -> str:
    return str(re.findall(r"project\(Voxlens VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[0])


def _metadata() -> str:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    fields = [("Metadata-Version", "2.1"), ("Name", project["name"]), ("Version", _version()),
              ("Summary", project["description"]), ("License", project["license"]["text"]),
              ("Requires-Python", project["requires-python"]),
              *(("Requires-Dist", requirement) for requirement in project["dependencies"])]
    return "".join(f"{name}: {value}\n" for name, value in fields)


def _compile(build: Path) -> None:
    off = [f"-DVOXLENS_{part}=OFF" for part in ("WINDOW", "TESTS", "MPI", "MANUAL")]
    configure = ["cmake", "--preset=default", f"-B{build}", f"-DVOXLENS_PYTHON={sys.executable}", *off]
    if subprocess.run(configure, cwd=PROJECT).returncode != 0:
        sys.exit("Voxlens cannot be built: install the packages in its packaging/packages-build.txt first")
    subprocess.run(["cmake", "--build", build, "--target", "voxlens_python"], check=True)


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    python = f"cp{sysconfig.get_config_var('py_version_nodot')}"
    tag = f"{python}-{python}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"
    name = f"voxlens-{_version()}-{tag}.whl"
    built = (config_settings or {}).get("built")
    with tempfile.TemporaryDirectory() as scratch:
        build, prefix = PROJECT / built if built else Path(scratch, "build"), Path(scratch, "prefix")
        if not built:
            _compile(build)
        subprocess.run(["cmake", "--install", build, "--component=python", "--strip", "--prefix", prefix], check=True)
        module = next(prefix.rglob("_native.*" + Path(sysconfig.get_config_var("EXT_SUFFIX")).suffix))
        if not module.name.endswith(sysconfig.get_config_var("EXT_SUFFIX")):
            sys.exit(f"{build} was built for another Python: {module.name}")
        root = module.parents[1]
        info = Path(prepare_metadata_for_build_wheel(str(root)))
        (root / info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: voxlens\nRoot-Is-Purelib: false\nTag: {tag}\n")
        record = f"{info}/RECORD,,\n"
        with zipfile.ZipFile(os.path.join(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
            for file in sorted(filter(Path.is_file, root.rglob("*"))):
                digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest()).decode().rstrip("=")
                record += f"{file.relative_to(root).as_posix()},sha256={digest},{file.stat().st_size}\n"
                wheel.write(file, file.relative_to(root))
            wheel.writestr(f"{info}/RECORD", record)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: dict[str, str] | None = None) -> str:
    info = Path(metadata_directory, f"voxlens-{_version()}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(_metadata())
    (info / "LICENSE").write_bytes((PROJECT / "LICENSE").read_bytes())
    return info.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    stem = f"voxlens-{_version()}"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "PKG-INFO").write_text(_metadata())
        subprocess.run(["git", "archive", f"--prefix={stem}/", f"--add-file={scratch}/PKG-INFO",
                        f"--output={os.path.abspath(sdist_directory)}/{stem}.tar.gz", "HEAD"], cwd=PROJECT, check=True)
    return f"{stem}.tar.gz"
