"""The quantised operators, and the storage of 8-bit tensors between others. Neither oracle heeds
the attributes of opset 23, so tests/ops/quantisation.c has those."""
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from graphs import Array, Graph, maker, onnx_type

BYTES = (np.int8, np.uint8)


def narrow_type(g: Graph) -> Any:
    return g.choose(*BYTES, np.int16, np.uint16) if g.opset >= 21 else g.choose(*BYTES)


def scales(g: Graph, shape: Sequence[int]) -> Array:
    return np.asarray(10 ** g.random.uniform(-3, 1, size=shape), np.float32)


def coefficient(g: Graph, array: Array) -> str:
    """Most models have them as constants."""
    return g.constant(array) if g.chance() else g.given(array)


def granularity(g: Graph, shape: list[int]) -> tuple[Array, Array, dict[str, int]]:
    """Scales, the one of each element, and the attributes that say so."""
    if g.opset < 13 or not shape or g.chance(0.25):
        scale = scales(g, g.choose([], [1]))
        return scale, np.broadcast_to(scale.reshape([]), shape), {}
    axis = g.integer(-len(shape), len(shape) - 1)
    if g.opset < 21 or math.prod(shape) == shape[axis] or g.chance():
        scale = scales(g, [shape[axis]])
        spread = np.moveaxis(scale * np.ones_like(np.moveaxis(np.ones(shape), axis, -1)), -1, axis)
        return scale, spread, {"axis": axis}
    block, blocks = g.integer(1, shape[axis] + 1), list(shape)
    blocks[axis] = -(-shape[axis] // block)
    scale = scales(g, blocks)
    return (scale, scale.take(np.arange(shape[axis]) // block, axis),
            {"axis": axis, "block_size": block})


def around_ties(g: Graph, scale: Array, dtype: Any) -> Array:
    """Half of them are within a few floats of a tie, and some saturate."""
    reach = 2 ** (8 * np.dtype(dtype).itemsize - g.choose(0, 1, 4))
    steps = g.random.integers(-reach, reach, size=scale.shape) + 0.5
    nudges = np.where(g.random.random(scale.shape) < 0.5, g.random.uniform(-1, 1, scale.shape),
                      steps * g.random.integers(-2, 3, size=scale.shape) * 2.0 ** -24)
    return np.asarray((steps + nudges) * scale, np.float32)


@maker(10)
def quantize(g: Graph) -> None:
    shape, dtype = g.shape(g.integer(0, 4), 9), narrow_type(g)
    scale, spread, attributes = granularity(g, shape)
    zero = coefficient(g, g.array(scale.shape, dtype)) if g.chance(0.7) else ""
    if g.opset >= 21 and g.chance():
        attributes["output_dtype"] = onnx_type(dtype)
    if g.opset >= 19 and g.chance(0.3):
        attributes["saturate"] = g.integer(0, 1)
    x = g.given(around_ties(g, spread, dtype))
    g.output(g.op("QuantizeLinear", x, coefficient(g, scale), zero, **attributes))


@maker(19)
def quantize_other_types(g: Graph) -> None:
    g.by_reference = True  # ONNX Runtime lacks int32, and truncates a float16's quotient.
    shape = g.shape(2, 12)
    if g.chance():
        x, scale = g.random.integers(-999, 999, size=shape, dtype=np.int32), np.int32(6)
    else:
        x, scale = (20 * g.array(shape)).astype(np.float16), np.float16(0.3)
    g.output(g.op("QuantizeLinear", g.given(x), coefficient(g, scale),
                  coefficient(g, g.array([], g.choose(*BYTES)))))


@maker(10)
def dequantize(g: Graph) -> None:
    shape, dtype = g.shape(g.integer(0, 4), 9), narrow_type(g) if g.chance(0.8) else np.int32
    scale, _, attributes = granularity(g, shape)
    if g.opset >= 19 and g.chance(0.2):
        scale, g.tolerance = scale.astype(np.float16) / 16, 1e-3
    has_zero = dtype != np.int32 and g.chance(0.7)
    g.output(g.op("DequantizeLinear", g.value(shape, dtype), coefficient(g, scale),
                  coefficient(g, g.array(scale.shape, dtype)) if has_zero else "", **attributes))


@maker(11)
def quantize_dynamically(g: Graph) -> None:
    x = g.array(g.choose(g.shape(g.integer(0, 3)), [3, 2001])) * g.choose(0, 1e-3, 1, 1, 50)
    g.output(*g.many("DynamicQuantizeLinear", 3, g.given(g.choose(x, x, abs(x), -abs(x)))))


def factor_types(g: Graph) -> tuple[Any, Any]:
    left, right = g.choose(*BYTES), g.choose(*BYTES)
    # ONNX Runtime lacks some mixed kernels, and on processors without VNNI its others saturate.
    g.by_reference = left != right
    return left, right


def factor(g: Graph, shape: Sequence[int], dtype: Any) -> str:
    """Some keep to one end of the range, so that long sums leave the whole numbers of a float."""
    array = g.array(shape, dtype)
    return coefficient(g, array | dtype(0x70) if g.chance() else array)


def zero_points(g: Graph, shape: Sequence[int], dtype: Any) -> Array:
    return g.choose(g.array(shape, dtype), np.full(shape, g.choose(0, np.iinfo(dtype).min), dtype))


def matrix_shapes(g: Graph) -> tuple[list[int], list[int]]:
    """Long sums that can be cut into parts, and one of a prime length that cannot."""
    length = g.choose(g.integer(1, 9), g.integer(1, 70), 1200, 1531, 2048, 1875)
    rows, columns = g.shape(2, g.choose(4, 30))
    left, right = g.choose(([], []), ([], []), ([2], []), ([], [3]), ([2, 1], [3]))
    return left + [rows, length], right + [length, columns]


@maker(10)
def integer_matmul(g: Graph) -> None:
    (left, right), (a, b) = factor_types(g), matrix_shapes(g)
    a_zero, b_zero = [], g.choose([], b[:-2] + [1, b[-1]] if b[:-2] else b[-1:])
    if g.chance(0.3):
        a_zero, g.by_reference = a[:-1] + [1], True  # ONNX Runtime has none for each row.
    elif g.chance(0.2):
        a, b, b_zero = (a[-1:], b, []) if g.chance() else (a, b[-2:-1], [])
    zeros = [coefficient(g, zero_points(g, shape, dtype)) if g.chance(0.8) else ""
             for shape, dtype in ((a_zero, left), (b_zero, right))]
    g.output(g.op("MatMulInteger", factor(g, a, left), factor(g, b, right), *zeros))


def result_coefficients(g: Graph, unit: float, length: int, dtype: Any) -> list[str]:
    scale = np.float32(unit * g.choose(64 * math.sqrt(length), 128 * length))
    return [coefficient(g, scale), coefficient(g, g.array([], dtype))]


@maker(10)
def integer_linear_matmul(g: Graph) -> None:
    dtype, (a, b) = g.choose(*BYTES), matrix_shapes(g)
    per_column = b[-1:] if len(b) == 2 and g.chance() else []
    a_scale, b_scale = scales(g, []), scales(g, per_column)
    g.output(g.op("QLinearMatMul", factor(g, a, dtype), coefficient(g, a_scale),
                  coefficient(g, zero_points(g, [], dtype)), factor(g, b, dtype),
                  coefficient(g, b_scale), coefficient(g, zero_points(g, per_column, dtype)),
                  *result_coefficients(g, a_scale * b_scale.max(), a[-1], dtype)))


def convolution_shapes(g: Graph) -> tuple[list[int], list[int], dict[str, Any]]:
    rank, groups = g.choose(1, 2, 2, 3), g.choose(1, 1, 2, 4)
    channels = g.choose(1, 3, 8, 128, 131) if rank < 3 else g.integer(1, 4)
    size = [600] if rank == 1 and channels < 8 and g.chance() else g.shape(rank, 3)
    attributes: dict[str, Any] = {"group": groups, "strides": g.shape(rank, 2),
                                  "kernel_shape": g.choose(size, None)}
    dilations = [1] * rank
    if g.chance(0.3):
        attributes["auto_pad"] = g.choose("SAME_UPPER", "SAME_LOWER", "VALID")
    else:
        dilations = attributes["dilations"] = g.shape(rank, 2)
        attributes["pads"] = [g.integer(0, 2) for _ in range(2 * rank)]
    image = [taps * gap + g.integer(0, 7) for taps, gap in zip(size, dilations)]
    return ([g.integer(1, 2), groups * channels, *image],
            [groups * g.choose(1, 3, 8), channels, *size], attributes)


@maker(10)
def integer_conv(g: Graph) -> None:
    x, w, attributes = convolution_shapes(g)
    left, right = g.choose(*BYTES), g.choose(*BYTES)
    zeros = [coefficient(g, zero_points(g, [], dtype)) if g.chance(0.8) else ""
             for dtype in (left, right)]
    g.output(g.op("ConvInteger", factor(g, x, left), factor(g, w, right), *zeros, **attributes))


@maker(10)
def integer_linear_conv(g: Graph) -> None:
    dtype, (x, w, attributes) = g.choose(*BYTES), convolution_shapes(g)
    per_channel = g.choose([], w[:1])
    x_scale, w_scale = scales(g, []), scales(g, per_channel)
    # ONNX Runtime wants the channels' zero points to be equal.
    w_zero = np.full(per_channel, g.array([], dtype))
    bias = g.random.integers(-9999, 9999, size=w[0], dtype=np.int32)
    g.output(g.op("QLinearConv", factor(g, x, dtype), coefficient(g, x_scale),
                  coefficient(g, zero_points(g, [], dtype)), factor(g, w, dtype),
                  coefficient(g, w_scale), coefficient(g, w_zero),
                  *result_coefficients(g, x_scale * w_scale.max(), math.prod(w[1:]), dtype),
                  coefficient(g, bias) if g.chance() else "", **attributes))


@maker(14)
def bytes_between_passes(g: Graph) -> None:
    """They are stored a byte each, also where a view gives them another type."""
    shape, dtype = g.choose(g.shape(g.integer(2, 4), 9), [9, 40, 36]), g.choose(*BYTES)
    x = g.op("Add", g.value(shape, dtype), g.value(shape[-1:], dtype))
    turned = g.op("Transpose", x)
    picks = g.constant(g.random.integers(shape[-1], size=5))
    g.output(g.op("Gather", turned, picks), g.op("Cast", x, to=onnx_type(np.int32)),
             g.choose(x, turned))


class Layers:
    """Operators between QuantizeLinear and DequantizeLinear, as a quantiser leaves them. The scales
    are powers of two and the sums are short, so every order of adding gives the same bytes."""

    def __init__(self, g: Graph) -> None:
        self.g, self.dtype = g, g.choose(*BYTES)

    def coefficients(self, scale: float) -> list[str]:
        middle = np.iinfo(self.dtype).min + 128
        return [self.g.constant(scale, np.float32),
                self.g.constant(middle + self.g.integer(-50, 50), self.dtype)]

    def rounded(self, x: str, coefficients: list[str]) -> str:
        return self.g.op("DequantizeLinear", self.g.op("QuantizeLinear", x, *coefficients),
                         *coefficients)

    def weights(self, shape: list[int], axis: int, addends: int) -> str:
        """The sums come to about the size of the other factor."""
        g, count = self.g, self.g.choose([], [shape[axis]])
        scale = 2.0 ** (g.random.integers(-1, 1, count) - 6 - round(math.log2(addends) / 2))
        zero = np.full(count, g.choose(0, 0, -9)) if g.chance(0.9) else g.array(count, np.int8) // 8
        return g.op("DequantizeLinear", g.constant(g.array(shape, np.int8)),
                    g.constant(scale, np.float32), g.constant(zero, np.int8), axis=axis)

    def bias(self, count: int) -> str:
        g = self.g
        return g.op("DequantizeLinear", g.constant(g.random.integers(-99, 99, count), np.int32),
                    g.constant(2.0 ** g.random.integers(-9, -6, count), np.float32), axis=0)

    def convolved(self, x: str, channels: int) -> str:
        g, taps, groups = self.g, self.g.choose(1, 3), self.g.choose(1, channels)
        shape = [channels, channels // groups, taps, taps]
        return g.op("Conv", x, self.weights(shape, 0, math.prod(shape[1:])),
                    g.choose("", self.bias(channels)), group=groups, pads=[taps // 2] * 4)

    def any_layer(self, x: str, earlier: str, shape: list[int]) -> str:
        """It keeps the shape."""
        g, ints = self.g, self.g.constant

        def cropped(larger: str) -> str:
            rounded = self.rounded(larger, self.coefficients(2 ** -5))
            return g.op("Slice", rounded, ints([0] * 4), ints(shape))

        layers: list[Callable[[], str]] = [
            lambda: self.convolved(x, shape[1]),
            lambda: g.op("Relu", self.convolved(x, shape[1])),
            lambda: g.op("Add", self.rounded(self.convolved(x, shape[1]), self.coefficients(0.125)),
                         self.rounded(self.convolved(earlier, shape[1]), self.coefficients(0.25))),
            lambda: g.op("MatMul", x, self.weights([shape[3], shape[3]], 1, shape[3])),
            lambda: g.op(g.choose("Add", "Mul", "Max"), x, earlier),
            lambda: g.op("MaxPool", x, kernel_shape=[3, 2], pads=[1, 0, 1, 1]),
            lambda: g.op("AveragePool", x, kernel_shape=[2, 2], pads=[0, 0, 1, 1]),
            lambda: g.op("Sub", x, g.op("ReduceSum", x, ints([g.integer(1, 3)]))),
            lambda: cropped(g.op("Resize", x, "", ints([1, 1, 2, 2], np.float32))),
            lambda: cropped(g.op("Pad", x, ints([0, 0, 1, 2, 0, 0, 0, 0]))),
            lambda: cropped(g.op("Concat", g.op("Slice", x, ints([g.choose(1, 4)]), ints([999]),
                                                ints([1])), earlier, axis=1)),
            lambda: g.op("Reshape", g.op("Transpose", x, perm=[0, 2, 3, 1]), ints(shape))]
        return g.choose(*layers)()


def quantised_layers(g: Graph, count: int) -> None:
    layers = Layers(g)
    shape = [g.integer(1, 2), g.integer(5, 21), g.integer(13, 23), g.integer(17, 30)]
    coefficients = layers.coefficients(2 ** -5)
    x = earlier = layers.rounded(g.input(g.array(shape)), coefficients)
    for _ in range(count):
        coefficients = g.choose(coefficients, layers.coefficients(2.0 ** g.integer(-6, -4)))
        x, earlier = layers.rounded(layers.any_layer(x, earlier, shape), coefficients), x
    rows = g.op("Reshape", x, g.constant([-1, shape[3]]))
    g.output(x, g.op("Gemm", rows, layers.weights([7, shape[3]], 0, shape[3]), layers.bias(7),
                     transB=1))


@maker(13)
def quantised_layer(g: Graph) -> None:
    quantised_layers(g, 1)


@maker(13)
def quantised_network(g: Graph) -> None:
    quantised_layers(g, 6)
