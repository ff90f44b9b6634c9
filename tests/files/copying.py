"""Passes files through copy-tensor. It and the command are the arguments of the running test."""

import io
import subprocess
import sys
import unittest
from typing import NoReturn, Optional

import numpy as np

COPY_TENSOR, FRAGKIT = sys.argv[1:]


def npy(array: np.ndarray, version: int = 1) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, (version, 0))
    return file.getvalue()


def copy(contents: bytes) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([COPY_TENSOR, "-", "-"], input=contents, capture_output=True)


def run_tests(only: Optional[str] = None) -> NoReturn:
    result = unittest.main(argv=sys.argv[:1], defaultTest=only, exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)


class Case(unittest.TestCase):
    def assert_reads(self, contents: bytes, expected: np.ndarray) -> None:
        outcome = copy(contents)
        self.assertEqual((outcome.returncode, outcome.stderr), (0, b""))
        actual = np.load(io.BytesIO(outcome.stdout))
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(actual, expected)

    def assert_refused(self, contents: bytes, cause: str) -> None:
        outcome = copy(contents)
        self.assertEqual((outcome.returncode, outcome.stdout), (1, b""))
        self.assertIn(cause, outcome.stderr.decode())
