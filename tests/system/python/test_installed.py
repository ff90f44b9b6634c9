"""Installing from a git URL and from the wheel, offline and outside the checkout.

The library is built once, without optimisation: the wheel is the one that pip made for the URL.
"""
import base64
import csv
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import needs

BACKEND = needs.ROOT / "bindings/python"
ORACLE = needs.ROOT / "build-onnx/oracle/bin/python"
YUNET = Path(os.environ.get("FRAGKIT_MODELS_DIR", needs.ROOT), "yunet.onnx")
ASK_ORACLE = """
import sys, numpy as np, onnxruntime
x = np.random.default_rng(0).uniform(0, 255, (1, 3, 320, 320)).astype(np.float32)
session = onnxruntime.InferenceSession(sys.argv[1])
names = [output.name for output in session.get_outputs()]
np.savez("expected.npz", input=x, **dict(zip(names, session.run(names, {"input": x}))))
"""


class Installed(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def call(self, *command, **environment):
        result = subprocess.run(command, cwd=self.folder, env=os.environ | environment, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def repository(self):
        """Of the source archive, which so is tested too, with whatever is not yet committed."""
        self.call(sys.executable, "-Bc", "import build_backend; build_backend.build_sdist('.')",
                  PYTHONPATH=str(BACKEND))
        shutil.unpack_archive(next(self.folder.glob("*.tar.gz")), self.folder / "unpacked")
        checkout = next(self.folder.glob("unpacked/*"))
        git = "git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@invalid"
        for arguments in ["init"], ["add", "."], ["commit", "--no-verify", "-m", "All"]:
            self.call(*git, *arguments)
        return f"git+file://{checkout}@{self.call(*git, 'rev-parse', 'HEAD').strip()}"

    def install(self, name, *arguments):
        """Into a new environment, which takes NumPy and pip from the system."""
        self.call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", name)
        python = self.folder / name / "bin/python"
        log = self.call(python, "-m", "pip", "install", "--no-index", "--cache-dir",
                        self.folder / "cache", *arguments, CMAKE_BUILD_TYPE="None")
        return python, log

    def check_wheel(self, path):
        with zipfile.ZipFile(path) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
        name, version, tag = path.stem.split("-", 2)
        info = f"{name}-{version}.dist-info"
        self.assertRegex(tag, r"^py3-none-linux_\w+$")
        self.assertIn(f"Tag: {tag}\n", files[f"{info}/WHEEL"].decode())
        self.assertLessEqual({f"{info}/LICENSE", "fragkit/py.typed"}, set(files))
        record = list(csv.reader(files.pop(f"{info}/RECORD").decode().splitlines()))
        self.assertEqual(record.pop(), [f"{info}/RECORD", "", ""])
        self.assertEqual(
            {file: (base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "="), int(size))
             for file, digest, size in record},
            {file: (hashlib.sha256(data).digest(), len(data)) for file, data in files.items()})

    def check_library(self, path):
        for symbol in self.call("nm", "-Dj", "--defined-only", path).split():
            self.assertRegex(symbol, "^fk_(bridge|call|object)_")
        for line in self.call("objdump", "-p", path).splitlines():
            if "NEEDED" in line:
                self.assertRegex(line, r" (libc|libm|libdl|ld-linux[\w-]*)\.so")

    def test_from_git_and_from_the_wheel(self):
        url = self.repository()
        from_git, _ = self.install("from-git", url)
        [wheel] = self.folder.glob("cache/**/*.whl")
        from_wheel, _ = self.install("from-wheel", wheel)
        _, log = self.install("from-folder", "--dry-run", url + "#subdirectory=bindings/python")
        self.assertIn("Would install fragkit-", log)
        self.check_wheel(wheel)
        self.check_library(next(self.folder.glob("from-wheel/**/fragkit/*.so")))

        shutil.rmtree(self.folder / "unpacked")
        self.call(ORACLE, "-c", ASK_ORACLE, YUNET)
        script = shutil.copy(Path(__file__).with_name("installed_examples.py"), self.folder)
        for python in from_git, from_wheel:
            self.call(python, "-I", script, YUNET, "expected.npz")

    def test_missing_tools_are_named(self):
        result = subprocess.run(
            [sys.executable, "-Bc", "import build_backend; build_backend.build_wheel('.')"],
            cwd=self.folder, env={"PYTHONPATH": str(BACKEND), "PATH": "", "CC": "no-such-cc"},
            capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn("no-such-cc, a C compiler", result.stderr)


needs.module("pip")
if not shutil.which("git"):
    needs.skip("git")
if not ORACLE.exists():
    needs.skip("ONNX Runtime, which scripts/onnx-data installs")
if not YUNET.exists():
    needs.skip("yunet.onnx in FRAGKIT_MODELS_DIR")
unittest.main()
