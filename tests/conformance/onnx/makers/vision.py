"""Networks of many layers, which are planned otherwise than one layer is."""
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from graphs import Graph, maker


@dataclass
class Image:
    name: str
    shape: list[int]  # [N, C, H, W]

    @property
    def channels(self) -> int:
        return self.shape[1]


def number(g: Graph, value: float) -> str:
    return g.constant(value, np.float32)


def by_channel(g: Graph, x: Image, least: float, most: float) -> str:
    shape = g.choose([x.channels, 1, 1], [1, x.channels, 1, 1], [1], [])
    return g.constant(g.random.uniform(least, most, shape), np.float32)


def either_way(g: Graph, kind: str, a: str, b: str) -> str:
    return g.op(kind, *g.choose((a, b), (b, a)))


def scaled(g: Graph, x: Image) -> str:
    kind = g.choose("BatchNormalization", "Mul", "Add", "Sub", "Div")
    if kind == "BatchNormalization":
        ranges = (-1.5, 1.5), (-1, 1), (-1, 1), (0.5, 2)
        return g.op(kind, x.name, *(g.constant(g.random.uniform(*each, x.channels), np.float32)
                                    for each in ranges), epsilon=g.choose(None, 0.1))
    if kind == "Div":
        return g.op(kind, x.name, by_channel(g, x, *g.choose((0.7, 2), (-2, -0.7))))
    return either_way(g, kind, x.name, by_channel(g, x, -1.5, 1.5))


def activated(g: Graph, x: str) -> str:
    def relu6() -> str:
        return g.op("Clip", g.op("Add", x, number(g, 3)), number(g, 0), number(g, 6))

    spellings: list[Callable[[], str]] = [
        lambda: g.op("Relu", x),
        lambda: g.op("Clip", x, g.choose("", number(g, -0.5)), g.choose("", number(g, 1.5))),
        lambda: either_way(g, g.choose("Max", "Min"), x, number(g, 0.25)),
        lambda: g.op("HardSigmoid", x, alpha=g.choose(None, -0.7)),
        lambda: g.op("HardSwish", x),
        lambda: g.op("Div", either_way(g, "Mul", x, relu6()), number(g, 6)),
        lambda: either_way(g, "Mul", x, g.op("Div", relu6(), number(g, 6))),
        lambda: either_way(g, "Mul", x, g.op("HardSigmoid", x)),
        lambda: g.op("Mul", x, g.op("Sigmoid", g.op("Mul", x, number(g, g.choose(1, 1.702))))),
        lambda: g.op("LeakyRelu", x)]
    return str(g.choose(*spellings)())


def finished(g: Graph, y: Image) -> Image:
    """With an epilogue, some of whose steps are results too."""
    for _ in range(g.integer(0, 4)):
        if g.chance(0.05):
            g.output(y.name)
        y = Image(scaled(g, y) if g.chance(0.6) else activated(g, y.name), y.shape)
    return y


def weights(g: Graph, shape: list[int], terms: int) -> str:
    return g.constant(g.array(shape) / np.float32(math.sqrt(terms)))


def convolved(g: Graph, x: Image, features: int, groups: int, kernel: list[int],
              strides: list[int]) -> Image:
    dilations = [g.choose(1, 1, 1, 2) for _ in kernel]
    spans = [(taps - 1) * apart + 1 for taps, apart in zip(kernel, dilations)]
    before = [g.choose(span // 2, span // 2, g.integer(0, span - 1)) for span in spans]
    after = [span - 1 - pad for span, pad in zip(spans, before)]
    if g.chance(0.15) and all(size >= span for size, span in zip(x.shape[2:], spans)):
        before = after = [0, 0]
    source, pads = x.name, before + after
    if g.chance(0.2):
        source, pads = g.op("Pad", source, g.constant([0, 0, *before, 0, 0, *after])), [0] * 4
    shape = [features, x.channels // groups, *kernel]
    inputs = [weights(g, shape, math.prod(shape[1:]))]
    inputs += [g.constant(g.array([features]))] if g.chance() else []
    y = g.op("Conv", source, *inputs, group=groups, strides=strides, dilations=dilations, pads=pads)
    sizes = [(size + a + b - span) // stride + 1
             for size, a, b, span, stride in zip(x.shape[2:], before, after, spans, strides)]
    return finished(g, Image(y, [x.shape[0], features, *sizes]))


def some_strides(g: Graph) -> list[int]:
    return list(g.choose((1, 1), (1, 1), (1, 1), (2, 2), (2, 1), (1, 2), (1, 3)))


def pointwise(g: Graph, x: Image, features: int = 0) -> Image:
    return convolved(g, x, features or g.choose(1, 6, 8, 16, 21), 1, [1, 1], [1, 1])


def depthwise(g: Graph, x: Image) -> Image:
    kernel = list(g.choose((3, 3), (3, 3), (5, 5), (1, 7), (2, 4), (3, 1)))
    return convolved(g, x, x.channels, x.channels, kernel, some_strides(g))


def dense(g: Graph, x: Image) -> Image:
    groups = 2 if x.channels % 8 == 0 and g.chance(0.3) else 1
    return convolved(g, x, g.choose(8, 16, 24), groups, g.shape(2, 3), some_strides(g))


def residual(g: Graph, x: Image) -> Image:
    return Image(activated(g, g.op("Add", x.name, pointwise(g, x, x.channels).name)), x.shape)


def excited(g: Graph, x: Image) -> Image:
    means = Image(g.op("GlobalAveragePool", x.name), x.shape[:2] + [1, 1])
    gates = pointwise(g, pointwise(g, means), x.channels)
    return Image(g.op("Mul", x.name, g.op("HardSigmoid", gates.name)), x.shape)


def joined(g: Graph, x: Image) -> Image:
    parts = [x] + [pointwise(g, x) for _ in range(g.integer(1, 2))]
    g.random.shuffle(parts)
    return Image(g.op("Concat", *(part.name for part in parts), axis=1),
                 [x.shape[0], sum(part.channels for part in parts), *x.shape[2:]])


def shuffled(g: Graph, x: Image) -> Image:
    """As ShuffleNet: every other channel goes round a layer."""
    x = pointwise(g, x, g.choose(8, 12, 16, 24))
    kept, rest = (Image(g.op("Slice", x.name, *map(g.constant, ([first], [x.channels], [1], [2]))),
                        [x.shape[0], x.channels // 2, *x.shape[2:]]) for first in (0, 1))
    return Image(g.op("Concat", kept.name, pointwise(g, rest, rest.channels).name, axis=1), x.shape)


def pooled(g: Graph, x: Image) -> Image:
    padded = g.op("Pad", x.name, g.constant([0, 0, 1, 2, 0, 0, 1, 0]))
    y = g.op(g.choose("AveragePool", "MaxPool"), padded, kernel_shape=[3, 3], strides=[2, 2])
    return Image(y, x.shape[:2] + [(size + 1) // 2 for size in x.shape[2:]])


def enlarged(g: Graph, x: Image) -> Image:
    factors = g.shape(2, 3)
    y = g.op("Resize", x.name, "", g.constant([1, 1, *factors], np.float32),
             coordinate_transformation_mode="asymmetric", nearest_mode="floor")
    return Image(y, x.shape[:2] + [size * factor for size, factor in zip(x.shape[2:], factors)])


def transposed(g: Graph, x: Image) -> Image:
    groups = x.channels if g.chance(0.2) else 1
    features, strides = groups if groups > 1 else g.choose(1, 8, 10), g.shape(2, 3)
    kernel = [g.choose(stride, 2 * stride, stride + 1) for stride in strides]
    pads = [g.integer(0, (taps - 1) // 2) for taps in kernel * 2]
    extra = [g.integer(0, stride - 1) for stride in strides]
    w = weights(g, [x.channels, features // groups, *kernel], x.channels // groups)
    y = g.op("ConvTranspose", x.name, w, g.constant(g.array([features])), group=groups,
             strides=strides, pads=pads, output_padding=extra)
    sizes = [(x.shape[2 + i] - 1) * strides[i] + kernel[i] + extra[i] - pads[i] - pads[2 + i]
             for i in range(2)]
    return finished(g, Image(y, [x.shape[0], features, *sizes]))


def network(g: Graph, widths: list[int], *layers: Callable[[Graph, Image], Image]) -> None:
    shape = [g.choose(1, 1, 2), g.choose(3, 4, 9), g.integer(9, 30), g.choose(*widths)]
    x = dense(g, Image(g.input(g.array(shape)), shape))
    first = len(g.nodes)
    while len(g.nodes) < first + 20:
        x = (pooled if math.prod(x.shape[2:]) > 4000 else g.choose(*layers))(g, x)
    g.output(x.name)


@maker(14)
def vision_backbone(g: Graph) -> None:
    network(g, [13, 22, 37], pointwise, depthwise, depthwise, dense, residual, excited)


@maker(14)
def vision_whole_strips(g: Graph) -> None:
    network(g, [32, 48], pointwise, depthwise, depthwise, shuffled)


@maker(14)
def vision_neck(g: Graph) -> None:
    network(g, [13, 24], joined, shuffled, pooled, enlarged, transposed, transposed)
