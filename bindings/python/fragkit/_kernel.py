"""Running kernels."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from ._call import by_name, perform, perform_for_one
from ._lifetime import Handle
from ._source import Shape
from ._tensor import Tensor


def _targets(into: Tensor | Sequence[Tensor] | None) -> list[tuple[str, Tensor]]:
    if into is None:
        return []
    if isinstance(into, Tensor):
        return [("into", into)]
    if not (isinstance(into, Sequence) and into and all(isinstance(one, Tensor) for one in into)):
        raise TypeError("into is a Tensor, or a list with one for each output")
    return [("into", tensor) for tensor in into]


class Kernel(Handle):
    """A kernel's source, on a device. It is compiled for the tensors that it is run on."""

    def run(self, values: Mapping[str, ArrayLike] | None = None, /, *, shape: Shape | None = None,
            layout: str | None = None, storage: str | None = None,
            into: Tensor | Sequence[Tensor] | None = None, at: Sequence[int] | int | None = None,
            **more: ArrayLike) -> Any:
        """Returns a Tensor, or if the kernel has several outputs a dict of them.

        Tensors and arrays are inputs; numbers, bools and lists are uniforms. No value outlasts
        the run. `values` takes names that cannot be keywords, such as "light.power" or "shape".

        `shape`, `layout` and `storage` are asked of the new tensors. With `into` those are written
        and returned instead, and with `at` only their part from that place on.
        """
        results = perform("kernel_run", self,
                          {"shape": shape, "layout": layout, "storage": storage, "at": at}, Tensor,
                          values=by_name(values, more).items(), into=_targets(into))
        if into is not None:
            return into
        return results[0][1] if len(results) == 1 else dict(results)

    __call__ = run

    def prepare(self, values: Mapping[str, ArrayLike] | None = None, /, *,
                shape: Shape | None = None, layout: str | None = None, storage: str | None = None,
                into: Tensor | Sequence[Tensor] | None = None,
                at: Sequence[int] | int | None = None, **more: ArrayLike) -> dict[str, Any]:
        """Compiles for such a run, and returns the shader's reflection as `generate` does."""
        return dict(json.loads(perform_for_one(
            "kernel_prepare", self,
            {"shape": shape, "layout": layout, "storage": storage, "at": at},
            values=by_name(values, more).items(), into=_targets(into))))
