"""Building ONNX graphs at random, and having an oracle say what they give."""
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

Array = Any
Feeds = dict[str, Array]
IR_VERSION = 10


def open_onnx_runtime(model: onnx.ModelProto | Path) -> Callable[[Feeds], list[Array]]:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    # Its rewrites change what a quantised model means.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    source = str(model) if isinstance(model, Path) else model.SerializeToString()
    session = onnxruntime.InferenceSession(source, options)
    return lambda feeds: list(session.run(None, feeds))


def write_data_set(folder: Path, number: int, inputs: Sequence[Array],
                   outputs: Sequence[Array]) -> None:
    """In the layout of ONNX's tests."""
    data_set = folder / f"test_data_set_{number}"
    data_set.mkdir(parents=True)
    for role, arrays in ("input", inputs), ("output", outputs):
        for index, array in enumerate(arrays):
            onnx.save_tensor(numpy_helper.from_array(np.asarray(array)),
                             str(data_set / f"{role}_{index}.pb"))


def onnx_type(dtype: Any) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


class Graph:
    """A graph under construction. Its values are their names, and "" leaves one out."""

    def __init__(self, seed: Sequence[int], opset: int) -> None:
        self.random = np.random.default_rng(seed)
        self.opset = opset
        self.tolerance = 1e-4  # as a part of an output's largest magnitude
        self.by_reference = False  # ONNX's own evaluator judges what ONNX Runtime lacks.
        self.nodes: list[onnx.NodeProto] = []
        self.feeds: Feeds = {}
        self.weights: list[onnx.TensorProto] = []
        self.functions: list[onnx.FunctionProto] = []
        self.outputs: list[str] = []
        self.names = 0

    def choose(self, *options: Any) -> Any:
        return options[self.random.integers(len(options))]

    def chance(self, probability: float = 0.5) -> bool:
        return bool(self.random.random() < probability)

    def integer(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most + 1))

    def shape(self, rank: int, most: int = 7) -> list[int]:
        return [self.integer(1, most) for _ in range(rank)]

    def array(self, shape: Sequence[int], dtype: Any = np.float32) -> Array:
        """Floats are about 1 in size. Narrow integers take their whole range."""
        dtype = np.dtype(dtype)
        if dtype.kind == "f":
            return self.random.standard_normal(shape).astype(dtype)
        if dtype.kind == "b":
            return self.random.integers(2, size=shape).astype(dtype)
        least, most = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.itemsize < 4 else (-9, 9)
        return self.random.integers(least, most + 1, size=shape).astype(dtype)

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def input(self, array: Array) -> str:
        name = self.name()
        self.feeds[name] = np.asarray(array)
        return name

    def constant(self, array: Array, dtype: Any = None) -> str:
        self.weights.append(numpy_helper.from_array(np.asarray(array, dtype), self.name()))
        return str(self.weights[-1].name)

    def many(self, kind: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        """Adds a node. An attribute that is None is left out."""
        outputs = [self.name() for _ in range(count)]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.many(kind, 1, *inputs, **attributes)[0]

    def given(self, array: Array) -> str:
        """Exactly these elements, as an input, a constant, a view or a kernel's result."""
        array = np.asarray(array)
        way = self.integer(0, 5)
        if way == 0:
            return self.constant(array)
        if way == 1 and array.ndim > 1:
            order = self.random.permutation(array.ndim)
            return self.op("Transpose", self.input(array.transpose(order)),
                           perm=np.argsort(order).tolist())
        if way == 2 and array.ndim and len(array) > 1:
            return self.op("Concat", self.input(array[:1]), self.input(array[1:]), axis=0)
        return self.input(array)

    def value(self, shape: Sequence[int], dtype: Any = np.float32) -> str:
        """Random elements. Floats may come from an earlier result, and so be slightly inexact."""
        count = math.prod(shape)
        if np.dtype(dtype) != np.float32 or not count or not self.outputs or self.chance():
            return self.given(self.array(shape, dtype))
        earlier, elements = self.outputs[-1], self.evaluate()[-1]
        if not elements.size or not np.isfinite(elements).all():
            return self.given(self.array(shape))
        flat = self.op("Reshape", self.op("Cast", earlier, to=onnx.TensorProto.FLOAT),
                       self.constant([-1]))
        picks = self.constant(self.random.integers(elements.size, size=shape))
        scale = self.constant(1 / max(1, np.abs(elements.astype(float)).max()), np.float32)
        return self.op("Add", self.op("Mul", self.op("Gather", flat, picks), scale),
                       self.input(self.array(shape)))

    def output(self, *values: str) -> None:
        self.outputs += values

    def model(self) -> onnx.ModelProto:
        inputs = [helper.make_tensor_value_info(name, onnx_type(array.dtype), array.shape)
                  for name, array in self.feeds.items()]
        outputs = [helper.make_empty_tensor_value_info(name) for name in self.outputs]
        graph = helper.make_graph(self.nodes, "random", inputs, outputs, self.weights)
        versions = {"": self.opset, "com.microsoft": 1, "local": 1}
        opsets = [helper.make_opsetid(*version) for version in versions.items()]
        return helper.make_model(graph, opset_imports=opsets, functions=self.functions,
                                 ir_version=IR_VERSION)

    def evaluate(self) -> list[Array]:
        if self.by_reference:
            return list(map(np.asarray, ReferenceEvaluator(self.model()).run(None, self.feeds)))
        return open_onnx_runtime(self.model())(self.feeds)


Maker = Callable[[Graph], None]
MAKERS: dict[str, tuple[Maker, range]] = {}


def maker(first_opset: int, last_opset: int = 24) -> Callable[[Maker], Maker]:
    """Marks a function that adds some nodes to a graph of these opsets, and marks their outputs."""
    def register(function: Maker) -> Maker:
        MAKERS[function.__name__] = function, range(first_opset, last_opset + 1)
        return function
    return register
