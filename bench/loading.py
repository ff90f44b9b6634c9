"""Usage: loading.py FRAGKIT

Times the command on models of 500 and of 5,000 nodes, each of a few shapes. Once the programs that
they share are in the driver's cache, what is left should be in proportion to the nodes."""
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

SIZES = 500, 5000
ROUNDS = 3
Nodes = list[onnx.NodeProto]


def chain(i: int) -> Nodes:
    return [helper.make_node("Add", [f"x{i}", f"w{i}"], [f"a{i}"]),
            helper.make_node("Tanh", [f"a{i}"], [f"x{i + 1}"])]


def residual(i: int) -> Nodes:
    return [helper.make_node("MatMul", [f"x{i}", f"w{i}"], [f"a{i}"]),
            helper.make_node("Relu", [f"a{i}"], [f"b{i}"]),
            helper.make_node("Transpose", [f"b{i}"], [f"c{i}"]),
            helper.make_node("Softmax", [f"c{i}"], [f"d{i}"]),
            helper.make_node("Add", [f"d{i}", f"x{i}"], [f"x{i + 1}"])]


def reshaping(i: int) -> Nodes:
    return [helper.make_node("Shape", [f"x{i}"], [f"s{i}"]),
            helper.make_node("Flatten", [f"x{i}"], [f"a{i}"], axis=0),
            helper.make_node("Reshape", [f"a{i}", f"s{i}"], [f"b{i}"]),
            helper.make_node("Mul", [f"b{i}", f"w{i}"], [f"x{i + 1}"])]


def save(layer: Callable[[int], Nodes], size: int, path: Path) -> None:
    count = size // len(layer(0))
    random = np.random.default_rng(1)
    weights = [numpy_helper.from_array(random.random((8, 8), np.float32), f"w{i}")
               for i in range(count)]
    graph = helper.make_graph([node for i in range(count) for node in layer(i)], "layers",
                              [helper.make_tensor_value_info("x0", onnx.TensorProto.FLOAT, [8, 8])],
                              [helper.make_empty_tensor_value_info(f"x{count}")], weights)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), str(path))


def milliseconds(path: Path) -> tuple[float, float]:
    """Those of a process that only reads the model, and those of its first run."""
    command = [sys.argv[1], "model", str(path), "--cache", "off"]
    start = time.perf_counter()
    subprocess.run([*command, "--info"], check=True, capture_output=True)
    reading = 1e3 * (time.perf_counter() - start)
    report = subprocess.check_output([*command, "--in", "zeros:8,8", "--time"], text=True)
    return reading, float(re.findall(r"the first run: ([\d.]+) ms", report)[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        for layer in chain, residual, reshaping:
            times = []
            for size in SIZES:
                save(layer, size, path)
                times.append(np.min([milliseconds(path) for _ in range(ROUNDS)], axis=0))
            few, many = times
            print(f"{layer.__name__}: reading {few[0]:.1f} and {many[0]:.1f} ms; "
                  f"the first run {few[1]:.0f} and {many[1]:.0f} ms, {many[1] / few[1]:.1f} times")


if __name__ == "__main__":
    main()
