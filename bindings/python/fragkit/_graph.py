"""Graphs: operators, kernels and models that are fused and planned together."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Union, cast, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _operator
from ._arrays import as_array, as_operand
from ._call import by_name, perform, perform_for_one
from ._kernel import Kernel
from ._lifetime import Handle
from ._model import Model
from ._source import Shape
from ._tensor import Shaped, Tensor


class Value(Shaped):
    """What an input, a constant or a node of a graph stands for. It has no elements to read."""


Operand = Union[Value, ArrayLike]


class Graph(Handle):
    """Add inputs and nodes, name the outputs, and run it. Nothing can be added after a run.

    Where a Value is wanted, an array serves as a constant.
    """

    @functools.cached_property
    def _input_names(self) -> set[str]:
        return set()

    def input(self, name: str, shape: Shape, dtype: DTypeLike = "float32") -> Value:
        value: Value = perform_for_one(
            "graph_input", self, {"name": name, "shape": shape, "dtype": np.dtype(dtype).name},
            Value)
        self._input_names.add(name)
        return value

    def constant(self, data: ArrayLike) -> Value:
        return cast(Value, perform_for_one("graph_constant", self,
                                           {"data": as_array(data, "data")}, Value))

    @overload
    def op(self, type: str, /, *inputs: Operand | None, outputs: None = None,
           opset: int | None = None, **attributes: object) -> Value: ...

    @overload
    def op(self, type: str, /, *inputs: Operand | None, outputs: int, opset: int | None = None,
           **attributes: object) -> tuple[Value, ...]: ...

    def op(self, type: str, /, *inputs: Operand | None, outputs: int | None = None,
           opset: int | None = None, **attributes: object) -> Any:
        """Adds an ONNX operator, as `Device.op` runs one."""
        return _operator.apply("graph_op", self, Value, {"type": type, "opset": opset}, outputs,
                               inputs, attributes)

    @overload
    def kernel(self, kernel: Kernel, values: Mapping[str, Operand] | None = None, /, *,
               shape: Shape | None = None, outputs: None = None, **more: Operand) -> Value: ...

    @overload
    def kernel(self, kernel: Kernel, values: Mapping[str, Operand] | None = None, /, *,
               shape: Shape | None = None, outputs: int, **more: Operand) -> tuple[Value, ...]: ...

    def kernel(self, kernel: Kernel, values: Mapping[str, Operand] | None = None, /, *,
               shape: Shape | None = None, outputs: int | None = None, **more: Operand) -> Any:
        """Adds a kernel with its inputs and uniforms. If it has several outputs, say how many."""
        results = perform("graph_kernel", self,
                          {"kernel": kernel, "shape": shape, "outputs": outputs}, Value,
                          values=by_name(values, more).items())
        return results[0][1] if outputs is None else tuple(value for _, value in results)

    def model(self, model: Model, values: Mapping[str, Operand] | None = None, /,
              **more: Operand) -> dict[str, Value]:
        """Adds a model's nodes, which fuse with those around them."""
        given = [(name, as_operand(value, name)) for name, value in by_name(values, more).items()]
        return dict(perform("graph_model", self, {"model": model}, Value, values=given))

    def output(self, values: Mapping[str, Value] | None = None, /, **more: Value) -> None:
        """Names what a run returns. Only what that needs is computed."""
        perform("graph_output", self, values=by_name(values, more).items())

    def run(self, values: Mapping[str, ArrayLike] | None = None, /,
            **more: ArrayLike) -> dict[str, Tensor]:
        """Takes each input, and any uniforms that are to differ in this run."""
        given = [(name, as_operand(value, name) if name in self._input_names else value)
                 for name, value in by_name(values, more).items()]
        return dict(perform("graph_run", self, gives=Tensor, values=given))

    __call__ = run

    def plan(self, *, shaders: bool = False, timed: bool = False) -> str:
        """Describes the passes, perhaps with their shaders or times."""
        return str(perform_for_one("graph_plan", self, {"shaders": shaders, "timed": timed}))
