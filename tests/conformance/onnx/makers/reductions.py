"""The reductions and the running totals, in old opsets and new."""
import numpy as np
from graphs import Graph, maker

WIDE = (np.float32, np.float32, np.int32, np.int64)


def reduce(g: Graph, kind: str, x: str, rank: int) -> str:
    axes = [int(axis) - rank * g.chance() for axis in g.random.permutation(rank)]
    axes = axes[:g.integer(0, rank)]
    keepdims = g.choose(None, 0, 1)
    if g.opset < (13 if kind == "ReduceSum" else 18):
        return g.op(kind, x, axes=axes or None, keepdims=keepdims)
    listed = [g.constant(axes, np.int64)] if axes or g.chance() else []
    return g.op(kind, x, *listed, keepdims=keepdims, noop_with_empty_axes=g.choose(None, 0, 1))


@maker(11)
def reduce_numbers(g: Graph) -> None:
    kind = g.choose("L1", "L2", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare")
    dtype = np.float32 if kind == "Prod" else g.choose(*WIDE)
    shape = g.shape(g.integer(1, 4), 3 if kind == "Prod" else 9)
    g.output(reduce(g, "Reduce" + kind, g.value(shape, dtype), len(shape)))


@maker(11)
def reduce_logarithms(g: Graph) -> None:
    shape = g.shape(g.integer(1, 4), 9)
    x = g.given(np.abs(g.array(shape)) + 2)
    g.output(reduce(g, g.choose("ReduceLogSum", "ReduceLogSumExp"), x, len(shape)))


@maker(12)
def reduce_narrow_extremes(g: Graph) -> None:
    dtype = g.choose(np.int8, np.uint8, *[bool] * (g.opset >= 20))
    shape = g.shape(g.integer(1, 3), 4)
    if dtype is bool:
        g.by_reference = True  # ONNX Runtime has no kernel for bools.
    g.output(reduce(g, g.choose("ReduceMax", "ReduceMin"), g.value(shape, dtype), len(shape)))


@maker(18)
def reduce_nothing(g: Graph) -> None:
    kind = g.choose("L1", "L2", "Max", "Min", "Prod", "Sum", "SumSquare")
    dtype = g.choose(np.float32, np.int8, np.uint8) if kind in ("Max", "Min") else g.choose(*WIDE)
    x = g.given(np.zeros([g.integer(1, 3), 0, 2], dtype))
    g.output(g.op("Reduce" + kind, x, g.constant([1]), keepdims=g.integer(0, 1)))
    g.by_reference = True  # ONNX Runtime gives 0 for an extreme of integers, not the type's bound.


def cumulate(g: Graph, kind: str, x: str, rank: int) -> None:
    axis = g.constant(g.integer(-rank, rank - 1), g.choose(np.int32, np.int64))
    g.output(g.op(kind, x, axis, exclusive=g.choose(None, 0, 1), reverse=g.choose(None, 0, 1)))


@maker(14)
def cumulative_sum(g: Graph) -> None:
    shape = g.shape(g.integer(1, 3), g.choose(5, 40))
    cumulate(g, "CumSum", g.value(shape, g.choose(*WIDE, np.float64)), len(shape))


@maker(26, 26)
def cumulative_product(g: Graph) -> None:
    dtype = g.choose(*WIDE)
    if dtype is np.float32:
        x = 1 + g.array(g.choose(g.shape(3), [2, 300])) / 16
    else:
        x = g.array(g.shape(g.integer(1, 3)), dtype)
    cumulate(g, "CumProd", g.given(x), x.ndim)
    g.by_reference = True  # ONNX Runtime has no CumProd.
