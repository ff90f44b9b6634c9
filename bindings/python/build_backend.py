"""The build backend (PEP 517) that pip calls. It has CMake build the package, and packs that.

It requires no Python package, so pip can build in isolation with no index to fetch from.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'#define FK_VERSION "(.*)"', (ROOT / "include/fragkit/base.h").read_text())[0]
NAME = f"fragkit-{VERSION}"
SOURCES = ("CMakeLists.txt", "LICENSE", "pyproject.toml", "bindings/bridge", "bindings/python",
           "cmake", "docs/python.md", "glsl-lib", "include", "src")


def tag() -> str:
    """The library is loaded by ctypes, so it serves every Python 3."""
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    # That is the kernel's, which may have 64 bits under a system of 32, as on a Raspberry Pi.
    narrower = {"linux_x86_64": "linux_i686", "linux_aarch64": "linux_armv7l"}
    return "py3-none-" + (narrower.get(platform, platform) if sys.maxsize < 2**32 else platform)


def metadata() -> bytes:
    return f"""\
Metadata-Version: 2.1
Name: fragkit
Version: {VERSION}
Summary: GPU compute in fragment shaders: GLSL kernels, graphs and ONNX models on NumPy arrays
License: MIT
Classifier: License :: OSI Approved :: MIT License
Classifier: Operating System :: POSIX :: Linux
Classifier: Programming Language :: Python :: 3
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

""".encode() + (ROOT / "docs/python.md").read_bytes()


def dist_info() -> dict[str, bytes]:
    wheel = f"Wheel-Version: 1.0\nGenerator: fragkit\nRoot-Is-Purelib: false\nTag: {tag()}\n"
    return {f"{NAME}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
            f"{NAME}.dist-info/METADATA": metadata(),
            f"{NAME}.dist-info/WHEEL": wheel.encode()}


def tools_environment() -> dict[str, str]:
    """cmake and glad may be Python programs, whose modules pip's isolation would hide."""
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    environment["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    environment.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
    return environment


def require_tools(environment: dict[str, str]) -> None:
    compiler = (environment.get("CC") or "cc").split()[0]
    builder = "ninja" if "Ninja" in environment.get("CMAKE_GENERATOR", "") else "make"
    tools = {compiler: "a C compiler (Debian: gcc and libc6-dev)",
             builder: "which CMake builds with",
             "cmake": "version 3.21 or later (Debian: cmake; pip: cmake)",
             "glad": "version 2 (Debian: python3-glad; pip: glad2)"}
    missing = [f"\n  {program}, {what}" for program, what in tools.items()
               if not shutil.which(program, path=environment["PATH"])]
    if missing:
        sys.exit("fragkit is built from C, which needs these programs on PATH:" + "".join(missing))


def build_package() -> dict[str, bytes]:
    environment = tools_environment()
    require_tools(environment)
    with tempfile.TemporaryDirectory() as build:
        for arguments in (["-S", str(ROOT), "-B", build, "-DFRAGKIT_COMMAND=OFF",
                           "-DFRAGKIT_DEVELOPMENT=OFF", "-DFRAGKIT_GLFW=OFF",
                           "-DFRAGKIT_INSTALL=OFF"],
                          ["--build", build, "--target", "fragkit-python"]):
            if subprocess.run(["cmake", *arguments], env=environment).returncode:
                sys.exit("CMake could not build fragkit; its messages above say why")
        return {f"fragkit/{path.name}": path.read_bytes()
                for path in sorted(Path(build, "bindings/python/fragkit").iterdir())}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    for name, data in dist_info().items():
        path = Path(metadata_directory, name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    return f"{NAME}.dist-info"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    files = build_package() | dist_info()
    record = f"{NAME}.dist-info/RECORD"
    files[record] = "".join([*map(record_line, files, files.values()), f"{record},,\n"]).encode()
    path = Path(wheel_directory, f"{NAME}-{tag()}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for source in SOURCES:
            archive.add(ROOT / source, f"{NAME}/{source}",
                        filter=lambda entry: None if "__pycache__" in entry.name else entry)
        information = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        information.size = len(metadata())
        archive.addfile(information, io.BytesIO(metadata()))
    return path.name
