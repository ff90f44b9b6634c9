"""Operators that move elements, of any type."""
import numpy as np
from graphs import Graph, maker
from onnx import numpy_helper

TYPES = (np.float16, np.float32, np.float64, np.int8, np.uint8, np.int16, np.uint16, np.int32,
         np.int64, bool)


@maker(18)
def split_unevenly(g: Graph) -> None:
    count, part = g.integer(1, 4), g.integer(1, 4)
    shape, axis = g.shape(3), g.integer(-3, 2)
    shape[axis] = count * part - g.integer(0, min(part, count) - 1)
    x = g.value(shape, g.choose(*TYPES))
    g.output(*g.many("Split", count, x, axis=axis, num_outputs=count))


@maker(19)
def pad_some_axes(g: Graph) -> None:
    dtype = g.choose(np.float32, np.float64, np.int8, np.uint8, np.int32, np.int64, bool)
    shape = [g.integer(3, 6) for _ in range(g.integer(1, 4))]
    axes = g.random.permutation(len(shape))[:g.integer(1, len(shape))] - len(shape) * g.chance()
    pads = g.constant([g.integer(0, 2) for _ in range(2 * len(axes))])
    g.output(g.op("Pad", g.value(shape, dtype), pads, g.value([], dtype) if g.chance() else "",
                  g.constant(axes),
                  mode=g.choose("constant", "reflect", "edge", "wrap")))


@maker(14)
def move_any_type(g: Graph) -> None:
    dtype, shape = g.choose(*TYPES), g.shape(2)
    x = g.op("Concat", g.value(shape, dtype), g.value(shape, dtype), axis=1)
    picked = g.op("Gather", x, g.given(g.random.integers(shape[0], size=g.integer(1, 5))))
    filler = g.array([1], dtype)
    g.output(picked, g.op("Tile", x, g.constant(g.shape(2, 2))),
             g.op("Trilu", x, upper=g.integer(0, 1)),
             g.op("ConstantOfShape", g.constant([g.integer(0, 2), 3]),
                  value=numpy_helper.from_array(filler)))
    g.by_reference = True  # ONNX Runtime has Tile and Trilu for only some of the types.


@maker(11)
def range_of_any_type(g: Graph) -> None:
    dtype = g.choose(np.int16, np.int32, np.int64, np.float32, np.float64)
    bounds = g.integer(-9, 9), g.integer(-30, 30), g.choose(-2, 1, 3)
    g.output(g.op("Range", *(g.constant(bound, dtype) for bound in bounds)))
