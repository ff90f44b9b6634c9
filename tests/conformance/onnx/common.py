"""What the scripts of this folder share: where things are, the pinned tests, and skipping."""
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, NoReturn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = Path(os.environ.get("FRAGKIT_BUILD_DIR", ROOT / "build")).resolve()
FRAGKIT = BUILD / "bin" / "fragkit"
os.environ["FRAGKIT_CACHE"] = "off"


class Context(NamedTuple):
    """A kind of device. Its `signs` are what `fragkit info` says if the driver gives us one."""

    title: str
    target: str
    environment: dict[str, str] = {}
    signs: tuple[str, ...] = ()


CONTEXTS = {
    "es300": Context("ES 3.00", "es300"),
    "es100": Context("ES 1.00", "es100"),
    "gl330": Context("GL 3.30", "gl330"),
    "es2": Context(
        "ES 2.0",
        "es100",
        {
            "MESA_GLES_VERSION_OVERRIDE": "2.0",
            "MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_float -GL_OES_texture_half_float",
        },
        ("OpenGL ES 2.0", "f32-in-rgba8"),
    ),
}
PINNED_CONTEXTS = ("es300", "gl330", "es2")


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


def require_context(context: Context = CONTEXTS["es300"]) -> None:
    """Also sets the environment that makes the driver give that kind of device."""
    os.environ.update(context.environment)
    command = [str(FRAGKIT), "info", "--target", context.target]
    info = subprocess.run(command, capture_output=True, text=True)
    if info.returncode not in (0, 1):
        sys.exit(f"fragkit info ended with status {info.returncode}\n{info.stderr}")
    is_found = not info.returncode and all(sign in info.stdout for sign in context.signs)
    pattern = os.environ.get("FRAGKIT_TEST_DRIVER")
    driver = "; ".join(re.findall(r"^(?:renderer|version): +(.*)", info.stdout, re.MULTILINE))
    if pattern and not (is_found and re.search(pattern, driver)):
        sys.exit(f"there is no {context.title} device of '{pattern}'\n{info.stdout}{info.stderr}")
    if not is_found:
        skip(f"there is no {context.title} device. {info.stderr.strip()}")


def fragkit_model(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in (FRAGKIT, "model", *arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def run_tests(context: Context, folders: Iterable[Path], *options: object) -> dict[str, str]:
    """The verdict on each test, by its name."""
    run = fragkit_model("--target", context.target, *options, "--test", *folders)
    lines, finished, summary = run.stdout.partition("\n\n")
    if not finished or run.returncode not in (0, 1):
        sys.exit(f"{lines[-500:]}\n{run.stderr}fragkit stopped with status {run.returncode}")
    if lines.count("\n"):
        print(summary, end="")
    return {name: verdict for name, _, verdict in (at.partition(": ") for at in lines.split("\n"))}


def locate_model(name: str) -> Path | None:
    for folder in ROOT / "build-onnx" / "models", Path(os.environ.get("FRAGKIT_MODELS_DIR", ROOT)):
        if (folder / f"{name}.onnx").exists():
            return folder / f"{name}.onnx"
    return None


def find_model(name: str) -> Path:
    return locate_model(name) or skip(
        f"{name}.onnx is neither fetched by scripts/onnx-data nor in FRAGKIT_MODELS_DIR")


class Release(NamedTuple):
    """The backend tests of one release of ONNX."""

    version: str
    data: Path
    suites: tuple[str, ...]

    def tests(self) -> list[str]:
        return sorted(f"{suite}/{model.parent.name}" for suite in self.suites
                      for model in (self.data / suite).glob("*/model.onnx"))

    def read_pinned(self) -> dict[str, set[str]]:
        """The names of the tests that pass, for each context."""
        lines = (HERE / f"passing-{self.version}.txt").read_text().splitlines()
        rows = [line.split() for line in lines if not line.startswith("#")]
        return {key: {row[0] for row in rows if key in row[1:]} for key in PINNED_CONTEXTS}

    def write_pinned(self, pinned: dict[str, set[str]]) -> None:
        lines = ["# The tests that pass, and where. `conformance.py --pin` writes this."]
        for name in sorted(set().union(*pinned.values())):
            lines.append(" ".join([name, *(key for key in pinned if name in pinned[key])]))
        (HERE / f"passing-{self.version}.txt").write_text("\n".join(lines) + "\n")


def old_release() -> Release:
    data = Path(os.environ.get("FRAGKIT_ONNX_DATA", "/usr/share/libonnx-testdata/data"))
    if not (data / "node").is_dir():
        skip(f"ONNX's tests are not in {data} (Debian: libonnx-testdata)")
    return Release("1.12", data, ("node", "pytorch-converted", "pytorch-operator"))


def latest_release() -> Release:
    """It comes with the module onnx of the Python that with_oracle.sh runs."""
    import onnx

    return Release("1.21", Path(onnx.__file__).parent / "backend" / "test" / "data", ("node",))
