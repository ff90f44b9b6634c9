"""Tensors, which lie on a device."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library
from ._arrays import as_array
from ._call import perform
from ._lifetime import Handle


class Shaped(Handle):
    """A tensor, or a value of a graph."""

    @property
    def shape(self) -> tuple[int, ...]:
        address = self._live_address()
        return tuple(_library.object_size(address, axis) for axis in range(self.ndim))

    @property
    def ndim(self) -> int:
        return int(_library.object_rank(self._live_address()))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        name: str = _library.object_type(self._live_address()).decode()
        return np.dtype(name)

    # It shows no elements: a read would wait, and would use up the report of a run's fault.
    def __repr__(self) -> str:
        return f"<fragkit.{type(self).__name__} {self.dtype} {self.shape}>"


class Tensor(Shaped):
    """An array on a device. It is freed when nothing refers to it."""

    @property
    def layout(self) -> str:
        """How the elements lie in the texture, such as "packed4"."""
        return str(dict(perform("tensor_describe", self))["layout"])

    @property
    def storage(self) -> str:
        """How an element is kept, such as "f32" or "unorm8"."""
        return str(dict(perform("tensor_describe", self))["storage"])

    def numpy(self) -> NDArray[Any]:
        """Waits for the runs so far, and returns a new array. A fault in one is raised here."""
        array = np.empty(self.shape, self.dtype)
        perform("tensor_read", self, {"data": array})
        return array

    def pixels(self) -> NDArray[np.uint8]:
        """Reads a picture as bytes, with 0 to 1 as 0 to 255."""
        array = np.empty(self.shape, np.uint8)
        perform("tensor_read", self, {"pixels": array})
        return array

    def write(self, data: ArrayLike) -> None:
        """Replaces the elements with those of an array of the same shape and kind."""
        perform("tensor_write", self, {"data": as_array(data, "data")})

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a tensor lies on its device, so it cannot be an array without a copy")
        return np.asarray(self.numpy(), dtype)

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy().item())

    def __int__(self) -> int:
        return int(self.numpy().item())
