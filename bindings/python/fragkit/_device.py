"""Devices, and making what lies on them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _operator
from ._arrays import as_array
from ._call import perform, perform_for_one
from ._graph import Graph
from ._kernel import Kernel
from ._lifetime import Handle, process
from ._model import Model
from ._source import Defines, FilePath, Shape, source_groups, source_options
from ._tensor import Tensor


class DeviceInfo(NamedTuple):
    vendor: str
    renderer: str
    version: str
    target: str
    storage: str
    texture_size: int


class DeviceStats(NamedTuple):
    """Totals since the device was made; and the bytes in textures that are in use, or kept."""

    compiles: int
    draws: int
    textures_created: int
    bytes_uploaded: int
    bytes_read: int
    texture_bytes: int
    pooled_bytes: int
    cache_hits: int


def _open(options: Mapping[str, object]) -> Handle:
    return cast(Handle, perform_for_one("device_create", process.guard_for_device(), options))


def _graph_options(layout: str | None, storage: str | None, io_layout: str | None, fuse: bool,
                   unchecked: bool) -> dict[str, object]:
    return {"layout": layout, "storage": storage, "ioLayout": io_layout, "noFusion": not fuse,
            "unchecked": unchecked}


class Device:
    """A GL context of its own, which needs no display. Any threads may use it, and take turns.

    `target` is "es100", "es300" or "gl330". `adapter` counts EGL's devices from 1. `cache` keeps
    compiled programs for later processes: in that folder, or with True in the user's cache folder.
    """

    def __init__(self, *, target: str | None = None, adapter: int | None = None,
                 cache: FilePath | bool = False) -> None:
        folder = None if isinstance(cache, bool) else os.fspath(cache)
        self._handle = _open({"target": target, "adapter": adapter, "cacheFolder": folder,
                              "cacheInUserFolder": cache is True})

    @property
    def info(self) -> DeviceInfo:
        info = dict(perform("device_describe", self._handle))
        return DeviceInfo(info["vendor"], info["renderer"], info["version"], info["target"],
                          info["storage"], int(info["textureSize"]))

    @property
    def stats(self) -> DeviceStats:
        counts = {name.lower(): int(count) for name, count in perform("device_count", self._handle)}
        return DeviceStats(*(counts[field.replace("_", "")] for field in DeviceStats._fields))

    def finish(self) -> None:
        """Waits for the runs so far. A fault in one is raised here."""
        perform("device_finish", self._handle)

    def _tensor(self, **options: object) -> Tensor:
        return cast(Tensor, perform_for_one("tensor_create", self._handle, options, Tensor))

    def tensor(self, data: ArrayLike, shape: Shape | None = None, *, layout: str | None = None,
               storage: str | None = None) -> Tensor:
        """Copies an array to the device: floats as float32, and integers and bools as int32.

        A value beyond their range is an error. `shape` is for data that is flat.
        """
        return self._tensor(data=as_array(data, "data"), shape=shape, layout=layout,
                            storage=storage)

    def zeros(self, shape: Shape, dtype: DTypeLike = "float32", *, layout: str | None = None,
              storage: str | None = None) -> Tensor:
        """A tensor of float32 or int32."""
        return self._tensor(shape=shape, dtype=np.dtype(dtype).name, layout=layout, storage=storage)

    def picture(self, pixels: ArrayLike, *, layout: str | None = None,
                storage: str | None = None) -> Tensor:
        """Copies uint8 pixels of shape (H, W) or (H, W, C), which kernels read as 0 to 1."""
        return self._tensor(pixels=as_array(pixels, "pixels"), layout=layout, storage=storage)

    def kernel(self, source: FilePath, *, name: str | None = None, defines: Defines = {},
               include_paths: Sequence[FilePath] = (), files: Mapping[str, str] = {},
               safe: bool = False, check: bool = False, unchecked: bool = False) -> Kernel:
        """Takes a kernel's text, or the Path of its file. A mistake in it shows at the first run.

        `name` is for messages. `files` has the text of each include, in place of all on the disk.
        """
        options = source_options(source, name) | {"safe": safe, "check": check,
                                                  "unchecked": unchecked}
        return cast(Kernel, perform_for_one("kernel_create", self._handle, options, Kernel,
                                            **source_groups(defines, include_paths, files)))

    @overload
    def op(self, type: str, /, *inputs: ArrayLike | None, outputs: None = None,
           opset: int | None = None, unchecked: bool = False, **attributes: object) -> Tensor: ...

    @overload
    def op(self, type: str, /, *inputs: ArrayLike | None, outputs: int, opset: int | None = None,
           unchecked: bool = False, **attributes: object) -> tuple[Tensor, ...]: ...

    def op(self, type: str, /, *inputs: ArrayLike | None, outputs: int | None = None,
           opset: int | None = None, unchecked: bool = False, **attributes: object) -> Any:
        """Runs an ONNX operator, such as "Conv", and returns its first output.

        With `outputs` it returns a tuple of that many. None leaves out an optional input.
        """
        return _operator.apply("op_run", self._handle, Tensor,
                               {"type": type, "opset": opset, "unchecked": unchecked}, outputs,
                               inputs, attributes)

    def graph(self, *, layout: str | None = None, storage: str | None = None,
              io_layout: str | None = None, fuse: bool = True, unchecked: bool = False) -> Graph:
        """An empty graph. `io_layout` is for its inputs and outputs alone."""
        options = _graph_options(layout, storage, io_layout, fuse, unchecked)
        return cast(Graph, perform_for_one("graph_create", self._handle, options, Graph))

    def model(self, source: FilePath | bytes | bytearray | memoryview, *,
              folder: FilePath | None = None, files: Mapping[str, bytes] = {},
              plans: int | None = None, loop_steps: int | None = None, layout: str | None = None,
              storage: str | None = None, io_layout: str | None = None, fuse: bool = True,
              unchecked: bool = False) -> Model:
        """Loads an ONNX model from a path or from bytes.

        Its external data is in `files`, or in `folder`, which is else that of the path.
        """
        options = _graph_options(layout, storage, io_layout, fuse, unchecked) | {
            "folder": folder and os.fspath(folder), "plans": plans, "loopSteps": loop_steps}
        if isinstance(source, (str, os.PathLike)):
            options["path"] = os.fspath(source)
        else:
            options["data"] = np.frombuffer(source, np.uint8)
        data = [(name, np.frombuffer(contents, np.uint8)) for name, contents in files.items()]
        return cast(Model, perform_for_one("model_load", self._handle, options, Model, files=data))

    def __repr__(self) -> str:
        return f"<fragkit.Device {self.info.target} on {self.info.renderer}>"


class _DefaultDevice(Device):
    """It starts when it is first used, so importing the package needs no GL."""

    def __init__(self) -> None:
        pass

    def __getattr__(self, name: str) -> object:
        if name != "_handle":
            raise AttributeError(f"'Device' object has no attribute '{name}'")
        # Two threads at once both get the first to be ready. A lock might be held at a fork.
        return self.__dict__.setdefault(name, _open({}))

    def __repr__(self) -> str:
        return "<fragkit.default_device>"


default_device: Device = _DefaultDevice()
