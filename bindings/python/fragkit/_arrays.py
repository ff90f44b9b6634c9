"""Bringing what NumPy takes for an array into a form that the library takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._lifetime import Handle
from .errors import ArgumentError, DTypeError, UnsupportedError

TYPE_NAMES = {np.dtype(name): name.encode() for name in (
    "float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "bool")}
_LARGEST_SIZE = 2**31 - 1


def _with_known_type(array: NDArray[Any], name: str) -> NDArray[Any]:
    native = array.dtype.newbyteorder("=") if array.dtype.kind in "fiu" else array.dtype
    if native in TYPE_NAMES:
        return array.astype(native)
    if native.kind != "u":
        raise DTypeError(f"'{name}' holds {array.dtype}, but only float16, float32, float64, "
                         "integers and bool are taken", "type")
    largest = int(array.max(initial=0))
    if largest >= 2**63:
        raise UnsupportedError(f"{name}: the uint64 value {largest} does not fit in the 32 bits of "
                               "a tensor", "unsupported")
    return array.astype(np.int64)


def _has_masked_elements(value: object) -> bool:
    return isinstance(value, np.ndarray) and bool(np.any(getattr(value, "mask", False)))


def as_array(value: Any, name: str) -> NDArray[Any]:
    """Row-major, aligned, and of one of the library's types. It is copied only if it must be."""
    if type(value) is not np.ndarray and _has_masked_elements(value):
        raise ArgumentError(f"'{name}' has masked elements; give its filled() instead")
    array = np.asarray(value)
    if max(array.shape, default=0) > _LARGEST_SIZE or array.size > _LARGEST_SIZE:
        raise UnsupportedError(f"'{name}' has shape {array.shape}, but a tensor has at most "
                               f"{_LARGEST_SIZE} elements", "limit")
    if array.dtype not in TYPE_NAMES:
        array = _with_known_type(array, name)
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy("C")


def as_operand(value: object, name: str) -> object:
    """For where there are no uniforms, so that numbers and lists are arrays too."""
    return value if isinstance(value, Handle) else as_array(value, name)
