"""Builds a network of MobileNetV2's shape with seeded random weights, computes its result in NumPy
float64, and checks that fragkit agrees and draws each Conv + BatchNormalization + Clip at once.

It leaves model.onnx, image.npy and expected.npy in the folder `mobilenet` of the build."""
import re
import sys
from typing import Any, NamedTuple

from common import BUILD, fragkit_model, require_context, skip

try:
    import numpy as np
    import onnx
    from onnx import helper, numpy_helper
except ImportError:
    skip("Python lacks the modules onnx and numpy (Debian: python3-onnx)")

FOLDER = BUILD / "mobilenet"
EPSILON = 1e-5
RELATIVE, ABSOLUTE = 1e-4, 2e-5  # The logits are about 1, and come after 53 layers in float32.

# Of each stage of inverted residual blocks: expansion, channels, blocks, first stride.
STAGES = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1),
          (6, 160, 3, 2), (6, 320, 1, 1)]


class Value(NamedTuple):
    name: str
    array: Any  # float64, without the batch axis


def convolve(image: Any, weights: Any, stride: int) -> Any:
    """Dense or depthwise, with half the window as padding."""
    size = weights.shape[-1]
    padded = np.pad(image, [(0, 0), (size // 2,) * 2, (size // 2,) * 2])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size), axis=(1, 2))
    windows = windows[:, ::stride, ::stride]
    if weights.shape[1] == 1:
        return np.einsum("cyxij,cij->cyx", windows, weights[:, 0])
    return np.tensordot(weights, windows, axes=([1, 2, 3], [0, 3, 4]))


class Network:
    """Writes down each node and computes its value, side by side."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(224)
        self.nodes: list[Any] = []
        self.initializers: list[Any] = []
        self.layers: list[str] = []  # as the plan names the kernels of one pass
        self.low, self.high = self.constant(0), self.constant(6)

    def constant(self, array: Any) -> Value:
        rounded = np.asarray(array, np.float32)
        name = f"constant{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(rounded, name))
        return Value(name, rounded.astype(np.float64))

    def node(self, operator: str, inputs: list[Value], result: Any, **attributes: Any) -> Value:
        name = f"n{len(self.nodes)}"
        names = [value.name for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return Value(name, result)

    def normalize(self, x: Value) -> Value:
        """With statistics near the true ones, as after training, so no layer dies or saturates."""
        channels = len(x.array)
        deviations = x.array.std(axis=(1, 2))
        parameters = [
            self.constant(self.random.uniform(0.8, 1.6, channels)),
            self.constant(self.random.normal(1.5, 0.7, channels)),
            self.constant(x.array.mean(axis=(1, 2)) + self.random.normal(0, 0.2 * deviations)),
            self.constant(deviations**2 * self.random.uniform(0.8, 1.25, channels)),
        ]
        scale, bias, mean, variance = (value.array[:, None, None] for value in parameters)
        result = (x.array - mean) / np.sqrt(variance + EPSILON) * scale + bias
        return self.node("BatchNormalization", [x, *parameters], result, epsilon=EPSILON)

    def layer(self, x: Value, channels: int, size: int = 1, stride: int = 1, groups: int = 1,
              clipped: bool = True) -> Value:
        first = len(self.nodes)
        shape = (channels, len(x.array) // groups, size, size)
        weights = self.constant(self.random.normal(0, np.prod(shape[1:]) ** -0.5, shape))
        y = self.node("Conv", [x, weights], convolve(x.array, weights.array, stride), group=groups,
                      kernel_shape=[size] * 2, strides=[stride] * 2, pads=[size // 2] * 4)
        y = self.normalize(y)
        if clipped:
            y = self.node("Clip", [y, self.low, self.high], np.clip(y.array, 0, 6))
            assert 0.5 < np.mean((y.array > 0) & (y.array < 6)) < 1, "Clip must bite, and pass most"
        self.layers.append(" + ".join(f"{at.op_type} '{at.name}'" for at in self.nodes[first:]))
        return y

    def block(self, x: Value, expansion: int, channels: int, stride: int) -> Value:
        hidden = len(x.array) * expansion
        y = self.layer(x, hidden) if expansion > 1 else x
        y = self.layer(y, hidden, size=3, stride=stride, groups=hidden)
        y = self.layer(y, channels, clipped=False)
        return self.node("Add", [x, y], x.array + y.array) if x.array.shape == y.array.shape else y

    def classify(self, image: Value) -> Value:
        x = self.layer(image, 32, size=3, stride=2)
        for expansion, channels, blocks, stride in STAGES:
            for index in range(blocks):
                x = self.block(x, expansion, channels, 1 if index else stride)
        x = self.layer(x, 1280)
        x = self.node("GlobalAveragePool", [x], x.array.mean(axis=(1, 2), keepdims=True))
        x = self.node("Flatten", [x], x.array.ravel())
        weights = self.constant(self.random.normal(0, 0.015, (1000, 1280)))
        bias = self.constant(self.random.normal(0, 0.1, 1000))
        return self.node("Gemm", [x, weights, bias], weights.array @ x.array + bias.array, transB=1)


def build() -> Network:
    network = Network()
    image = network.random.normal(0, 1, (1, 3, 224, 224)).astype(np.float32)
    logits = network.classify(Value("image", image[0].astype(np.float64)))
    graph = helper.make_graph(
        network.nodes,
        "mobilenet",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, ["batch", 3, 224, 224])],
        [helper.make_tensor_value_info(logits.name, onnx.TensorProto.FLOAT, ["batch", 1000])],
        network.initializers,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)])
    onnx.checker.check_model(model)
    FOLDER.mkdir(exist_ok=True)
    onnx.save(model, FOLDER / "model.onnx")
    np.save(FOLDER / "image.npy", image)
    np.save(FOLDER / "expected.npy", logits.array[None])
    return network


def check_plan(network: Network, plan: str) -> None:
    """A pass of several draws says how many they are."""
    passes = [line for line in plan.splitlines() if re.match(r"\d+\. ", line)]
    for layer in network.layers:
        conv = layer.partition(" + ")[0]
        drawn = [line for line in passes if conv in line]
        if len(drawn) != 1 or layer not in drawn[0] or "draws" in drawn[0]:
            sys.exit(f"{plan}\n{layer} is not one draw")
    print(f"{len(network.layers)} convolutions, each in one draw; {len(passes)} passes in all")


def main() -> None:
    require_context()
    network = build()
    run = fragkit_model(FOLDER / "model.onnx", FOLDER / "image.npy", "--out", FOLDER / "logits.npy",
                        "--plan", *sys.argv[1:])
    if run.returncode:
        sys.exit(f"{run.stderr}fragkit ended with status {run.returncode}")
    logits, expected = np.load(FOLDER / "logits.npy"), np.load(FOLDER / "expected.npy")
    np.testing.assert_allclose(logits, expected, RELATIVE, ABSOLUTE, equal_nan=False)
    print(f"the logits, of deviation {expected.std():.2f}, "
          f"differ by at most {np.abs(logits - expected).max():.1e}")
    check_plan(network, run.stdout)


if __name__ == "__main__":
    main()
