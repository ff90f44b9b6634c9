"""What ONNX Runtime's quantiser and optimiser write. The quantised tensors are small, since a
result that is within rounding of a tie may go either way."""
from typing import Any

import numpy as np
from graphs import Graph, maker

DOMAIN = "com.microsoft"


def coefficients(g: Graph, dtype: Any, size: float = 0.02, optional: bool = False) -> list[str]:
    scale = g.constant(size * g.random.uniform(0.5, 2), np.float32)
    return [scale, "" if optional and g.chance(0.3) else g.given(g.array([], dtype) // 4)]


def quantised(g: Graph, shape: list[int], dtype: Any, optional: bool = False) -> list[str]:
    return [g.value(shape, dtype), *coefficients(g, dtype, optional=optional)]


def byte_type(g: Graph) -> Any:
    return g.choose(np.int8, np.uint8)


@maker(10)
def microsoft_linear_binary(g: Graph) -> None:
    shape, dtype = g.shape(g.integer(1, 3), 5), byte_type(g)
    other = [g.choose(size, 1) for size in shape[g.integer(0, len(shape)):]]
    g.output(g.op(g.choose("QLinearAdd", "QLinearMul"), *quantised(g, shape, dtype),
                  *quantised(g, other, dtype), *coefficients(g, dtype, 0.05),
                  domain=DOMAIN))


@maker(10)
def microsoft_linear_activation(g: Graph) -> None:
    dtype = byte_type(g)
    kind, alpha = g.choose(("QLinearSigmoid", None), ("QLinearLeakyRelu", 0.1))
    g.output(g.op(kind, *quantised(g, g.shape(2), dtype, True),
                  *coefficients(g, dtype, 0.01, True), domain=DOMAIN, alpha=alpha))


@maker(10)
def microsoft_linear_softmax(g: Graph) -> None:
    """No result is near 1, where ONNX Runtime may overflow and give the least integer."""
    dtype = byte_type(g)
    g.output(g.op("QLinearSoftmax", g.value([g.integer(2, 4) for _ in range(3)], dtype),
                  *coefficients(g, dtype, 0.005),
                  g.constant(g.choose(1 / 255, 1 / 256, 0.0047), np.float32),
                  g.constant(np.iinfo(dtype).min, dtype), domain=DOMAIN,
                  axis=g.choose(None, 1, -1), opset=g.choose(11, 13)))


@maker(10)
def microsoft_linear_pool(g: Graph) -> None:
    dtype = byte_type(g)
    inputs = quantised(g, [g.integer(3, 5) for _ in range(4)], dtype) + coefficients(g, dtype)
    window = {"kernel_shape": [g.integer(2, 3), 2], "strides": g.choose(None, [2, 1]),
              g.choose("count_include_pad", "ceil_mode"): g.choose(None, 1, 1),
              **g.choose({}, {"pads": [1, 0, 1, 1]}, {"auto_pad": "SAME_UPPER"})}
    kind, attributes = g.choose(("QLinearGlobalAveragePool", {}), ("QLinearAveragePool", window))
    g.output(g.op(kind, *inputs, domain=DOMAIN, channels_last=g.integer(0, 1), **attributes))


@maker(10)
def microsoft_linear_concat(g: Graph) -> None:
    dtype = byte_type(g)
    parts = [name for _ in range(g.integer(1, 4))
             for name in quantised(g, [2, g.integer(1, 5), 3], dtype)]
    g.output(g.op("QLinearConcat", *coefficients(g, dtype), *parts, domain=DOMAIN,
                  axis=g.choose(1, -2)))


@maker(10)
def microsoft_quantised_gemm(g: Graph) -> None:
    (rows, depth, columns), turns = g.shape(3), [g.integer(0, 1), g.integer(0, 1)]
    a = quantised(g, [rows, depth][::1 - 2 * turns[0]], np.uint8)
    each = g.choose([], [columns])
    b = [g.value([depth, columns][::1 - 2 * turns[1]], np.uint8),
         g.constant(g.random.uniform(0.01, 0.02, each), np.float32),
         g.constant(g.array(each, np.uint8))]
    c = g.given(g.array([columns], np.int32) * 99) if g.chance() else ""
    y = coefficients(g, np.uint8, 0.2) if g.chance() else []
    g.output(g.op("QGemm", *a, *b, c, *y, domain=DOMAIN, transA=turns[0], transB=turns[1],
                  alpha=g.choose(None, 0.5)))


@maker(10)
def microsoft_gelu(g: Graph) -> None:
    shape = g.shape(3)
    x, bias = g.value(shape), g.value(shape[-1:])
    g.output(g.op("BiasGelu", x, bias, domain=DOMAIN),
             g.op("FastGelu", x, g.choose(bias, ""), domain=DOMAIN),
             g.op("QuickGelu", x, domain=DOMAIN, alpha=g.choose(None, 1.0)))


@maker(10)
def microsoft_fused_matmul(g: Graph) -> None:
    (rows, depth, columns), batch = g.shape(3), g.shape(g.integer(1, 2), 3)
    inputs, attributes = [], {"alpha": g.choose(None, 0.3)}
    for side, matrix in ("A", [rows, depth]), ("B", [depth, columns]):
        turns, is_batch_inside = g.integer(0, 1), g.integer(0, 1)
        first, last = matrix[::1 - 2 * turns]
        inputs.append(g.value([first, *batch, last] if is_batch_inside else [*batch, first, last]))
        attributes |= {f"trans{side}": turns, f"transBatch{side}": is_batch_inside}
    g.output(g.op("FusedMatMul", *inputs, domain=DOMAIN, **attributes))


@maker(10, 16)
def microsoft_normalization(g: Graph) -> None:
    """ONNX Runtime puts these in ONNX's own domain."""
    shape, axis = g.shape(3), g.choose(None, 1)
    x, scale = g.value(shape), g.value(shape[axis or -1:])
    g.output(*(g.op(kind, x, scale, axis=axis, epsilon=g.choose(None, 0.1))
               for kind in ("LayerNormalization", "SimplifiedLayerNormalization")))
