"""An ONNX operator's arguments and results, by itself or in a graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arrays import as_array, as_operand
from ._call import perform
from ._lifetime import Handle
from .errors import ArgumentError

_LARGEST = float(np.finfo(np.float32).max)


def _input(value: object, name: str) -> object:
    if value is None:
        return ()
    if type(value) not in (float, list, tuple):
        return as_operand(value, name)
    if isinstance(value, (list, tuple)) and any(isinstance(item, Handle) for item in value):
        raise ArgumentError(f"{name} is a list of tensors; give each as an input of its own")
    # Python's floats must not make a result float64. One that is too large is left to be refused.
    array = as_array(value, name)
    fits = array.dtype == np.float64 and (abs(array[np.isfinite(array)]) <= _LARGEST).all()
    return array.astype(np.float32) if fits else array


def _attribute(value: object) -> object:
    if isinstance(value, (list, tuple)) and value and all(isinstance(one, str) for one in value):
        return ",".join(value)
    return value


def apply(operation: str, subject: Handle, gives: type[Handle], options: Mapping[str, object],
          outputs: int | None, inputs: Sequence[object], attributes: Mapping[str, object]) -> Any:
    """Returns the first output, or a tuple if their number is given."""
    if outputs == 0:
        raise ArgumentError("'outputs' must be at least 1")
    names = [f"input {index}" for index in range(len(inputs))]
    results = perform(operation, subject, {**options, "outputs": outputs}, gives,
                      inputs=list(zip(names, map(_input, inputs, names))),
                      attributes=[(name, _attribute(value)) for name, value in attributes.items()
                                  if value is not None])
    return results[0][1] if outputs is None else tuple(result for _, result in results)
