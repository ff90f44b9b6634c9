"""A kernel's source and its options, and generating a shader with no device."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import DTypeLike

from ._call import Named, perform_for_one
from ._lifetime import Guard, Handle

Shape = Sequence[int]
FilePath = Union[str, "os.PathLike[str]"]
Defines = Mapping[str, Union[str, float, bool]]


class Spec(NamedTuple):
    """An input of `generate` that needs more than a shape."""

    shape: Shape
    dtype: DTypeLike = "float32"
    layout: str = "auto"
    storage: str = "auto"


def _spell(value: object) -> str:
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def source_options(source: FilePath, name: str | None) -> dict[str, object]:
    """A str is the text, and a path names its file."""
    if not isinstance(source, os.PathLike):
        return {"source": source, "name": name}
    return {"source": Path(source).read_text("utf-8", "surrogateescape"),
            "name": name or os.fspath(source)}


def source_groups(defines: Defines, include_paths: Sequence[FilePath],
                  files: Mapping[str, str]) -> dict[str, Named]:
    if isinstance(include_paths, (str, os.PathLike)):
        raise TypeError("include_paths is a list of folders")
    return {"defines": [(name, _spell(value)) for name, value in defines.items()],
            "includePaths": [("include_paths", os.fspath(path)) for path in include_paths],
            "files": files.items()}


def generate(source: FilePath, inputs: Mapping[str, Shape | Spec] = {}, *,
             shape: Shape | None = None, layout: str | None = None, storage: str | None = None,
             target: str | None = None, renderer: str | None = None, minify: bool = False,
             uniform_sizes: bool = False, name: str | None = None, defines: Defines = {},
             include_paths: Sequence[FilePath] = (), files: Mapping[str, str] = {},
             safe: bool = False, check: bool = False, unchecked: bool = False) -> dict[str, Any]:
    """Returns a kernel's shaders, as "vertex" and "fragment", and all else of their reflection.

    It needs no GL. `shape`, `layout` and `storage` are the output's.
    """
    specs = {key: each if isinstance(each, Spec) else Spec(each) for key, each in inputs.items()}
    options = source_options(source, name) | {
        "shape": shape, "layout": layout, "storage": storage, "target": target,
        "renderer": renderer, "minify": minify, "uniformSizes": uniform_sizes, "safe": safe,
        "check": check, "unchecked": unchecked}
    return dict(json.loads(perform_for_one(
        "generate", Guard(), options, Handle, **source_groups(defines, include_paths, files),
        inputs=[(key, spec.shape) for key, spec in specs.items()],
        dtypes=[(key, np.dtype(spec.dtype).name) for key, spec in specs.items()],
        layouts=[(key, spec.layout) for key, spec in specs.items()],
        storages=[(key, spec.storage) for key, spec in specs.items()])))
