"""What the tests of `fragkit model` share. Import it first: it skips if onnx is missing."""
import os
import tempfile
import unittest
from pathlib import Path
from typing import Any

from common import fragkit_model, skip

try:
    import numpy as np
    import onnx
    from onnx import TensorProto, helper, numpy_helper
except ImportError:
    skip("Python lacks the modules onnx and numpy (Debian: python3-onnx)")


def declare(name: str, shape: Any = None, data_type: int = TensorProto.FLOAT) -> Any:
    return helper.make_tensor_value_info(name, data_type, shape)


def save_model(nodes: list[Any], inputs: list[Any], outputs: str = "y", constants: Any = (),
               path: str = "m.onnx", opset: int = 17, functions: Any = ()) -> None:
    results = [helper.make_empty_tensor_value_info(name) for name in outputs.split()]
    graph = helper.make_graph(nodes, "test", inputs, results, constants)
    opsets = [helper.make_opsetid("", opset)]
    model = helper.make_model(graph, opset_imports=opsets, functions=functions)
    Path(path).write_bytes(model.SerializeToString())


def save_proto(path: str, array: Any) -> None:
    onnx.save_tensor(numpy_helper.from_array(array), path)


def floats(*values: Any) -> Any:
    return np.array(values, np.float32)


class Command(unittest.TestCase):
    """Each test has a folder of its own, with x.npy."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        np.save("x.npy", floats([1, 2, 3], [4, 5, 6]))

    def run_command(self, line: str, status: int = 0) -> str:
        run = fragkit_model(*line.split())
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def assert_fails(self, line: str, cause: str, status: int = 1) -> None:
        self.assertRegex(self.run_command(line, status), f"^fragkit: error: .*{cause}")

    def assert_file(self, path: str, dtype: Any, values: Any) -> None:
        is_proto = path.endswith(".pb")
        array = numpy_helper.to_array(onnx.load_tensor(path)) if is_proto else np.load(path)
        self.assertEqual((array.dtype, array.tolist()), (dtype, values))
