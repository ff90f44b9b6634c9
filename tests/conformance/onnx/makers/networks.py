"""Activations, normalisations, pooling and FusedConv."""
from typing import Any

import numpy as np
from graphs import Graph, maker


def floats(g: Graph, shape: list[int], dtype: Any) -> str:
    """ONNX Runtime may round a float16 after each step."""
    if dtype is np.float16:
        g.tolerance = max(g.tolerance, 4e-3)
    return g.value(shape, dtype)


@maker(18)
def activations(g: Graph) -> None:
    """ONNX Runtime's Gelu is rough in its lower tail, so a result must not lie all there."""
    x = g.given(g.array(g.shape(g.integer(0, 2)) + [21]) * np.float32(g.choose(0.01, 1, 4, 60)))
    g.output(g.op("Mish", x))
    if g.opset >= 20:
        g.output(g.op("Gelu", x, approximate=g.choose(None, "none", "tanh")))


@maker(24)
def activation_swish(g: Graph) -> None:
    g.output(g.op("Swish", g.value(g.shape(g.integer(0, 3), 9)), alpha=g.choose(1.0, 1.702, -2.0)))


@maker(18)
def group_normalization(g: Graph) -> None:
    groups = g.integer(1, 4)
    shape = [g.integer(1, 2), groups * g.integer(2, 5)] + g.shape(g.integer(1, 3), g.choose(4, 12))
    count = shape[1] if g.opset >= 21 else groups
    g.output(g.op("GroupNormalization", g.value(shape), g.value([count]), g.value([count]),
                  num_groups=groups, epsilon=g.choose(1e-3, 0.1)))
    g.by_reference = g.opset < 21  # ONNX Runtime refuses the first version as deprecated.


@maker(23)
def rms_normalization(g: Graph) -> None:
    shape, dtype = g.shape(g.integer(1, 3), g.choose(5, 40)), g.choose(np.float32, np.float16)
    axis = g.integer(-len(shape), len(shape) - 1)
    scale = floats(g, g.choose(shape[axis:], shape[-1:]), dtype)
    g.output(g.op("RMSNormalization", floats(g, shape, dtype), scale, axis=axis,
                  epsilon=g.choose(None, 0.1), stash_type=g.choose(None, 1)))


@maker(17)
def layer_normalization_statistics(g: Graph) -> None:
    """They are float32, whatever X is."""
    shape, dtype = [g.integer(1, 4), g.integer(4, 20)], g.choose(np.float16, np.float32)
    inputs = [floats(g, own, dtype) for own in (shape, shape[1:], shape[1:])]
    g.output(*g.many("LayerNormalization", g.integer(1, 3), *inputs))


@maker(7, 21)
def lp_normalization(g: Graph) -> None:
    x = g.array(g.shape(g.integer(1, 4), 9))
    x[0] *= g.chance()
    g.output(g.op("LpNormalization", g.given(x), axis=g.choose(None, 0, x.ndim - 1),
                  p=g.choose(None, 1, 2)))


def pool(g: Graph, kind: str, dtype: Any, is_modern: bool, **attributes: Any) -> None:
    rank = g.integer(1, 3)
    kernel = g.shape(rank, 3)
    shape = g.shape(2, 5) + [g.integer(5, 9) for _ in range(rank)]
    if is_modern:
        attributes |= {"dilations": g.choose(None, g.shape(rank, 2)), "ceil_mode": g.integer(0, 1)}
    pads = [g.integer(0, size // 2) for size in kernel * 2]
    if attributes.get("count_include_pad"):
        pads = [min(kernel) // 2] * len(pads)  # ONNX Runtime counts the pads of the wrong axis.
    g.output(g.op(kind, g.value(shape, dtype), kernel_shape=kernel, strides=g.shape(rank, 3),
                  pads=pads, **attributes))


@maker(19)
def pool_average(g: Graph) -> None:
    pool(g, "AveragePool", np.float32, True, count_include_pad=g.integer(0, 1))


@maker(12)
def pool_narrow_maximum(g: Graph) -> None:
    pool(g, "MaxPool", g.choose(np.int8, np.uint8), True)


@maker(7)
def pool_lp(g: Graph) -> None:
    pool(g, "LpPool", np.float32, g.opset >= 18, p=g.choose(None, 1, 2, 3))


@maker(7, 21)
def pool_lp_globally(g: Graph) -> None:
    g.output(g.op("GlobalLpPool", g.value(g.shape(g.integer(3, 5))), p=g.choose(None, 1, 2, 3)))


@maker(11)
def fused_conv(g: Graph) -> None:
    groups, side = g.choose(1, 1, 2), g.choose(1, 3)
    channels, features = g.integer(1, 9), groups * g.integer(1, 9)
    shape = [g.integer(1, 2), groups * channels] + g.shape(2, g.choose(5, 24))
    inputs = [g.value(shape), g.constant(g.array([features, channels, side, side]) / 4),
              g.value([features]) if g.chance(0.7) else ""]
    inputs += [g.value([shape[0], features] + shape[2:])] if g.chance() else []
    activation, parameters = g.choose(
        (None, None), ("Relu", None), ("Tanh", None), ("Sigmoid", None), ("LeakyRelu", [0.1]),
        ("Clip", [-0.5, 2.0]), ("HardSigmoid", [0.25, 0.4]))
    g.output(g.op("FusedConv", *inputs, domain="com.microsoft", group=groups, pads=[side // 2] * 4,
                  activation=activation, activation_params=parameters))
