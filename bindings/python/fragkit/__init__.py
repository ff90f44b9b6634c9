"""GPU compute in fragment shaders: GLSL kernels, graphs and ONNX models on NumPy arrays.

    scale = fragkit.kernel("uniform float k; float process() { return k * A(); }")
    scale(A=array, k=2.0).numpy()

The functions here are the methods of `default_device`, which starts when it is first used.
"""

from . import _library
from ._device import Device, DeviceInfo, DeviceStats, default_device
from ._graph import Graph, Value
from ._kernel import Kernel
from ._model import Model, Port
from ._source import Spec, generate
from ._tensor import Tensor
from .errors import (ArgumentError, DeviceError, DTypeError, Error, FaultError, FileError,
                     KernelError, OutOfMemoryError, UnsupportedError)

__all__ = [
    "ArgumentError", "DTypeError", "Device", "DeviceError", "DeviceInfo", "DeviceStats", "Error",
    "FaultError", "FileError", "Graph", "Kernel", "KernelError", "Model", "OutOfMemoryError",
    "Port", "Spec", "Tensor", "UnsupportedError", "Value", "default_device", "generate", "graph",
    "kernel", "model", "op", "picture", "tensor", "zeros",
]
__version__: str = _library.version().decode()

tensor = default_device.tensor
zeros = default_device.zeros
picture = default_device.picture
kernel = default_device.kernel
op = default_device.op
graph = default_device.graph
model = default_device.model
