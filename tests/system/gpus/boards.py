"""Runs the samples and ONNX's tests as the oldest boards would: on llvmpipe as a bare ES 2.0 under
the board's name, with each draw skipped if the board's real compiler fails on its shader. Each must
then give the right answer, or an error that names the cause."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compilers import BUILD, ROOT, Compiler, Gpu, skip, write_section

try:
    import numpy as np
except ImportError:
    skip("Python lacks numpy (Debian: python3-numpy)")

BOARDS = [Gpu("gc2000", "GC2000", "Vivante GC2000 rev 5108"), Gpu("pi3", "Pi 3", "VC4 V3D 2.1")]
BARE_ES2 = {"MESA_GLES_VERSION_OVERRIDE": "2.0", "GALLIVM_PERF": "nopt",
            "MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_float -GL_OES_texture_half_float"}
NODE_TESTS = Path(os.environ.get("FRAGKIT_ONNX_DATA", "/usr/share/libonnx-testdata/data")) / "node"
CAUSE = "skips its draws"

SAMPLES = {
    "axpy": "--in A=field.npy --in B=field.npy --set alpha=2",
    "blur": "--in A=picture.npy",
    "gray-scott-colour": "--in V=field.npy",
    "gray-scott-seed": "--shape 24,24",
    "gray-scott": "--in U=field.npy --in V=field.npy --set feed=0.037 --set kill=0.06",
    "mandelbrot": "--shape 12,18,3 --set centre=-0.6,0 --set width=3.4",
    "matmul": "--in A=field.npy --in B=field.npy",
    "ripples": "--shape 12,18",
    "median": "--in A=field.npy",
}


class Board:
    """Answers small_gpu.c for as long as the script runs."""

    def __init__(self, gpu: Gpu, folder: Path) -> None:
        self.folder, self.compiler = folder, Compiler(gpu)
        self.verdicts: dict[str, bool] = {}
        self.failures: list[str] = []
        self.environment = os.environ | BARE_ES2 | {"force_gl_renderer": gpu.renderer}
        self.mock = {"LD_PRELOAD": str(BUILD / "lib/libsmall-gpu.so"),
                     "FRAGKIT_MOCK_JUDGE": str(folder)}
        os.mkfifo(folder / "question")
        os.mkfifo(folder / "answer")
        threading.Thread(target=self.judge, daemon=True).start()

    def judge(self) -> None:
        while True:
            text = (self.folder / "question").read_text()
            if text not in self.verdicts:
                (self.folder / "shader").write_text(f"[fragment shader]\n{text}")
                self.verdicts[text] = self.compiler.accepts(self.folder / "shader")
            (self.folder / "answer").write_text("y" if self.verdicts[text] else "n")

    def run(self, *command: object, mocked: bool = True) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(word) for word in command], cwd=self.folder, text=True,
                              env=self.environment | (self.mock if mocked else {}),
                              capture_output=True)

    def try_sample(self, kernel: Path) -> str:
        names = re.findall(r"out float (\w+)", kernel.read_text()) or ["out"]

        def run(prefix: str, mocked: bool) -> subprocess.CompletedProcess[str]:
            outputs = [f"--out={name}={prefix}{name}.npy" for name in names]
            return self.run(BUILD / "bin/fragkit", "run", kernel, *SAMPLES[kernel.stem].split(),
                            *outputs, mocked=mocked)

        run("plain-", mocked=False).check_returncode()
        result = run("mocked-", mocked=True)
        if result.returncode == 1 and CAUSE in result.stderr:
            return "refused"
        if result.returncode == 0 and all(
                np.allclose(np.load(self.folder / f"mocked-{name}.npy"),
                            np.load(self.folder / f"plain-{name}.npy"), 1e-5, 1e-6)
                for name in names):
            return "right"
        self.failures.append(f"{kernel.name}: status {result.returncode}; {result.stderr}")
        return "wrong"

    def try_node_tests(self, names: list[str]) -> Counter[str]:
        result = self.run(BUILD / "bin/fragkit", "model", "--test",
                          *(NODE_TESTS / name for name in names))
        counts: Counter[str] = Counter()
        for line in result.stdout.partition("\n\n")[0].splitlines():
            passes = line.endswith(": pass")
            outcome = "right" if passes else "refused" if CAUSE in line else "wrong"
            counts[outcome] += 1
            if outcome == "wrong":
                self.failures.append(line)
        if counts.total() != len(names):
            self.failures.append(f"{counts.total()} of {len(names)} tests ran; {result.stderr}")
        return counts


def pick_node_tests(count: int) -> list[str]:
    """Evenly, of those that pass on ES 2.0."""
    rows = (line.split() for line in (ROOT / "tests/conformance/onnx/passing-1.12.txt").open())
    names = [Path(row[0]).name for row in rows if row[0].startswith("node/") and "es2" in row[1:]]
    return [names[i * len(names) // count] for i in range(count)]


def survey(gpu: Gpu, node_tests: list[str]) -> tuple[list[str], list[str]]:
    """Its column of the table, and its failures."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        random = np.random.default_rng(1)
        np.save(folder / "field.npy", random.random((24, 24), np.float32))
        np.save(folder / "picture.npy", random.random((12, 18, 3), np.float32))
        board = Board(gpu, folder)
        samples = {kernel.stem: board.try_sample(kernel)
                   for kernel in sorted((ROOT / "samples/kernels").glob("*.glsl"))}
        if board.try_sample(Path(__file__).resolve().with_name("median.glsl")) != "refused":
            board.failures.append("its compiler's failure on median.glsl went unnoticed")
        counts = board.try_node_tests(node_tests)
        board.compiler.close()
    refused = [f"`{name}`" for name, outcome in samples.items() if outcome == "refused"]
    column = [gpu.title, str(list(samples.values()).count("right")), ", ".join(refused) or "None",
              str(counts["right"]), str(counts["refused"])]
    return column, [f"{gpu.title}: {failure}" for failure in board.failures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--node-tests", type=int, default=12, help="how many of ONNX's [12]")
    parser.add_argument("--docs", action="store_true", help="write the table of docs/devices.md")
    options = parser.parse_args()
    if not NODE_TESTS.is_dir():
        skip(f"ONNX's tests are not in {NODE_TESTS} (Debian: libonnx-testdata)")
    Compiler(BOARDS[0]).close()  # It sets the compilers up, or skips.
    node_tests = pick_node_tests(options.node_tests)
    with ThreadPoolExecutor() as pool:
        columns, failures = zip(*pool.map(lambda gpu: survey(gpu, node_tests), BOARDS))
    head = ["", "Sample kernels that run", "Those that end in the error",
            f"Of {len(node_tests)} ONNX node tests, those that pass", "Those that end in the error"]
    write_section("boards", [list(row) for row in zip(head, *columns)], options.docs)
    sys.exit("\n".join(sum(failures, [])) or None)


if __name__ == "__main__":
    main()
