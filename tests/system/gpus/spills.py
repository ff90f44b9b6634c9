"""Passes the shaders of layers and networks, planned for each GPU, through that GPU's compiler.
Fails if one spills, or if another height of a block would take far fewer cycles."""
import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Optional

from compilers import BUILD, ROOT, Compiler, Gpu, skip, write_section

try:
    import numpy as np
except ImportError:
    skip("Python lacks numpy (Debian: python3-numpy)")

GPUS = [Gpu("mali-g52", "Mali-G52", "Mali-G52 (Panfrost)"),
        Gpu("mali-g57", "Mali-G57", "Mali-G57 (Panfrost)"),
        Gpu("pi4", "Pi 4", "V3D 4.2.14.0")]
MOST_EXCESS = 1.25  # of cycles, over those of the best height
SOME_LAYERS = ("matmul-256|matmul-long|conv3x3|inner-depthwise3x3|depthwise5x5|globalpool|"
               "maxpool13x13")


class Shader(NamedTuple):
    layer: str
    dispatch: int
    rows: int
    all_rows: int
    form: str
    path: Path

    def for_each_row(self, cycles: float) -> float:
        """The last block may overhang, and is paid for all the same."""
        return cycles * math.ceil(self.all_rows / self.rows) / self.all_rows


class Survey:
    def __init__(self, gpu: Gpu, folder: Path) -> None:
        self.gpu, self.folder = gpu, folder
        self.compiler = Compiler(gpu)
        self.cells: dict[str, str] = {}
        self.failures: list[str] = []

    def cycles(self, name: str, path: Path) -> float:
        """Of a shader that must not spill."""
        statistics = self.compiler.statistics(path)
        if not statistics or statistics.spills:
            problem = f"spills {statistics.spills} times" if statistics else "does not compile"
            self.failures.append(f"{self.gpu.title}: {name} ({path.name}) {problem}")
        return statistics.cycles if statistics else math.inf

    def compare_heights(self, chosen: Shader, others: list[Shader]) -> str:
        own = best = chosen.for_each_row(self.cycles(chosen.layer, chosen.path))
        for other in others:
            statistics = self.compiler.statistics(other.path)
            if statistics and not statistics.spills:
                best = min(best, other.for_each_row(statistics.cycles))
        if own > MOST_EXCESS * best:
            self.failures.append(f"{self.gpu.title}: {chosen.layer} takes {own:.2f} cycles a row, "
                                 f"and with another height {best:.2f}")
        return f"{chosen.rows}: {own:.3g} ({own / best:.2f})"

    def look_at_layers(self, names: str) -> None:
        listing = subprocess.check_output(
            [BUILD / "tests/bin/write-layers", self.gpu.renderer, self.folder], text=True)
        shaders = [Shader(layer, int(dispatch), int(rows), int(all_rows), form, Path(path))
                   for layer, dispatch, rows, all_rows, form, path
                   in (line.split("\t") for line in listing.splitlines())
                   if re.fullmatch(names, layer)]
        for (layer, _), group in groupby(shaders, lambda shader: shader[:2]):
            chosen, *rest = group
            others = [shader for shader in rest if shader.form == "other"]
            for shader in rest:
                if shader.form == "shared":
                    self.cycles(layer, shader.path)
            cell = (self.compare_heights(chosen, others) if others
                    else f"{self.cycles(layer, chosen.path):.3g}")
            self.cells.setdefault(f"`{layer}`", cell)

    def look_at_network(self, title: str, model: Path, shape: tuple[int, ...]) -> None:
        capture = self.folder / model.stem
        capture.mkdir()
        np.save(self.folder / "zeros.npy", np.zeros(shape, np.float32))
        environment = {"force_gl_renderer": self.gpu.renderer, "GALLIVM_PERF": "nopt",
                       "MESA_SHADER_CAPTURE_PATH": str(capture)}
        subprocess.run([BUILD / "bin/fragkit", "model", model, self.folder / "zeros.npy"],
                       check=True, env=os.environ | environment, capture_output=True)
        # The others are the device's probes.
        paths = [path for path in sorted(capture.iterdir()) if "outputColor" in path.read_text()]
        assert paths, "Mesa has captured no shader"
        before = len(self.failures)
        for path in paths:
            self.cycles(title, path)
        self.cells[title] = f"{len(self.failures) - before} of {len(paths)} programs spill"


def survey(gpu: Gpu, layers: str, networks: list[tuple[str, Path, tuple[int, ...]]],
           keep: Optional[Path]) -> Survey:
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep / gpu.name if keep else Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        result = Survey(gpu, folder)
        result.look_at_layers(layers)
        for network in networks:
            result.look_at_network(*network)
        result.compiler.close()
    return result


def find_networks(ultraface: Optional[Path]) -> list[tuple[str, Path, tuple[int, ...]]]:
    subprocess.run([sys.executable, "-B", ROOT / "tests/conformance/onnx/mobilenet.py"], check=True,
                   env=os.environ | {"FRAGKIT_BUILD_DIR": str(BUILD)}, stdout=subprocess.DEVNULL)
    networks: list[tuple[str, Path, tuple[int, ...]]] = [
        ("The MobileNet-shaped network", BUILD / "mobilenet/model.onnx", (1, 3, 224, 224))]
    if ultraface:
        networks.append(("`ultraface`", ultraface, (1, 3, 240, 320)))
    return networks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="all layers, and the networks")
    parser.add_argument("--ultraface", type=Path, help="that model's file")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the shaders in")
    parser.add_argument("--docs", action="store_true", help="write the table of docs/devices.md")
    options = parser.parse_args()
    Compiler(GPUS[0]).close()  # It sets the compilers up, or skips.
    networks = find_networks(options.ultraface) if options.all else []
    with ThreadPoolExecutor(len(GPUS) if options.all else 1) as pool:
        surveys = list(pool.map(
            lambda gpu: survey(gpu, ".*" if options.all else SOME_LAYERS, networks, options.keep),
            GPUS))

    table = [["", *(gpu.title for gpu in GPUS)]]
    table += [[name, *(each.cells[name] for each in surveys)] for name in surveys[0].cells]
    write_section("spills", table, options.docs)
    failures = [failure for each in surveys for failure in each.failures]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
