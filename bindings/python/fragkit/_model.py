"""Running ONNX models."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ._arrays import as_array
from ._call import NUMBERS, Named, by_name, perform, perform_for_one
from ._lifetime import Handle
from ._tensor import Tensor


class Port(NamedTuple):
    """An input or an output, as a model declares it.

    A size that is left open is its name, or None. The dtype and the shape are None if the model
    gives none. An input that has a default need not be given.
    """

    name: str
    dtype: str | None = None
    shape: tuple[int | str | None, ...] | None = None
    has_default: bool = False


def _size(size: Any) -> int | str | None:
    return size if isinstance(size, str) else None if size < 0 else int(size)


def _lists_as_arrays(values: Mapping[str, object]) -> Named:
    """A model has no uniforms."""
    return [(name, as_array(value, name) if isinstance(value, NUMBERS) else value)
            for name, value in values.items()]


class Model(Handle):
    """An ONNX model, on a device. It is planned and compiled for the shapes that it is run on."""

    def _ports(self, *kinds: str) -> tuple[Port, ...]:
        ports: list[tuple[str, Port]] = []
        for field, value in perform("model_describe", self):
            if field in ("input", "default", "output"):
                ports.append((field, Port(value, has_default=field == "default")))
                continue
            kind, port = ports[-1]
            if field == "type":
                ports[-1] = kind, port._replace(dtype=value)
            elif field == "rank":
                ports[-1] = kind, port._replace(shape=())
            elif field == "size":
                ports[-1] = kind, port._replace(shape=(*(port.shape or ()), _size(value)))
        return tuple(port for kind, port in ports if kind in kinds)

    @property
    def inputs(self) -> tuple[Port, ...]:
        return self._ports("input", "default")

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self._ports("output")

    def run(self, values: Mapping[str, ArrayLike] | None = None, /,
            **more: ArrayLike) -> dict[str, Tensor]:
        """Returns the outputs, which outlast later runs and can be their inputs.

        `values` takes names that cannot be keywords, such as "input.1".
        """
        return dict(perform("model_run", self, gives=Tensor,
                            values=_lists_as_arrays(by_name(values, more))))

    __call__ = run

    def plan(self, values: Mapping[str, ArrayLike] | None = None, /, *, shaders: bool = False,
             timed: bool = False, **more: ArrayLike) -> str:
        """Runs the model, and describes its passes, perhaps with their shaders or times."""
        return str(perform_for_one("model_plan", self, {"shaders": shaders, "timed": timed},
                                   values=_lists_as_arrays(by_name(values, more))))
