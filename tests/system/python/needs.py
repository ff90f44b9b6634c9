"""Skipping a suite for what it lacks. Import this first: it looks for NumPy."""
import importlib.util
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
HUES = ROOT / "samples/models/hues.onnx"
SCALE = "uniform float k; float process() { return k * A(); }"


def skip(what):
    print(f"skipped: needs {what}")
    sys.exit(77)


def module(name):
    if not importlib.util.find_spec(name):
        skip(f"the module {name} (Debian: python3-{name})")


def main_with_device():
    import fragkit

    try:
        fragkit.default_device.finish()
    except fragkit.DeviceError as error:
        skip(f"a GL driver: {error}")
    unittest.main(warnings="error")


module("numpy")
