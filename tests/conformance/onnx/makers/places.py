"""Operators that choose, scatter or sample places."""
import math
from typing import Any

import numpy as np
import onnxruntime
from graphs import Array, Graph, maker

NUMBERS = (np.float32, np.float32, np.float64, np.int32, np.int64)
NARROW = (np.int8, np.uint8, np.int16, np.uint16)

onnxruntime.set_default_logger_severity(3)  # RoiAlign warns of each use of mode max.


def maybe(g: Graph, value: Any) -> Any:
    return value if g.chance(0.7) else None


def any_axis(g: Graph, rank: int) -> int:
    return g.integer(-rank if g.opset >= 11 else 0, rank - 1)


def sizes(g: Graph, values: Any) -> str:
    """An input that decides a shape."""
    return g.constant(values, np.int64) if g.chance() else g.input(np.array(values, np.int64))


def add_top_k(g: Graph, shape: list[int], axis: int, k: int) -> None:
    dtype = g.choose(*NUMBERS) if g.opset >= 11 else np.float32
    if g.opset >= 11 and g.chance(0.15):
        dtype, g.by_reference = g.choose(np.int8, np.int16), True  # ONNX Runtime lacks them.
    x = g.array(shape, dtype)
    if x.dtype.kind == "f" and g.chance():
        x = np.round(x * 3)  # for ties
    x = np.maximum(x, -100) if g.by_reference else x  # The reference negates its input.
    if g.opset < 10:
        g.output(*g.many("TopK", 2, g.given(x), axis=axis, k=k))
        return
    order = {"largest": maybe(g, g.integer(0, 1)), "sorted": maybe(g, int(k > 1 or g.by_reference))}
    g.output(*g.many("TopK", 2, g.given(x), sizes(g, [k]), axis=axis,
                     **(order if g.opset >= 11 else {})))


@maker(7)
def top_k(g: Graph) -> None:
    shape = g.shape(g.integer(1, 4))
    axis = any_axis(g, len(shape))
    shape[axis] = g.integer(1, 40)
    add_top_k(g, shape, axis, g.integer(int(g.opset < 10), shape[axis]))


@maker(10)
def top_k_of_long_rows(g: Graph) -> None:
    shape = g.shape(g.integer(1, 3), 2)
    axis = any_axis(g, len(shape))
    length = shape[axis] = g.integer(100, g.choose(600, 20000))
    add_top_k(g, shape, axis, g.choose(1, g.integer(2, 9), g.integer(10, 100), min(length, 700)))


def scatter_operands(g: Graph, shape: list[int], updates: list[int], has_reductions: bool = True,
                     crowd: float = 1) -> tuple[str, str, str | None]:
    """The data, the updates and the reduction. About `crowd` updates fall on an element."""
    reductions: list[str | None] = [None]
    if has_reductions and g.opset >= 16:
        reductions += ["none", "add", "mul"] + ["add", "min", "max"] * (g.opset >= 18)
    reduction = g.choose(*reductions)
    dtype = g.choose(*NUMBERS, *NARROW, *[bool] * (reduction not in ("min", "max")),
                     *[np.float16] * (reduction is None))
    slices = g.array(updates, dtype)
    if reduction == "mul" and dtype in NUMBERS:  # Products stay in range.
        is_unit = g.random.random(updates) > 0.3 / max(crowd, 1)
        signs = np.where(slices < 0, -1, 1)
        slices = np.where(is_unit, signs, np.clip(slices, -3, 3)).astype(dtype)
    return g.value(shape, dtype), g.given(slices), reduction


def any_indices(g: Graph, size: Array, shape: list[int]) -> Array:
    return g.random.integers(-size if g.opset >= 11 else 0, size, size=shape)


def add_scatter_nd(g: Graph, shape: list[int], depth: int, rows: list[int]) -> None:
    indices = any_indices(g, np.array(shape[:depth]), rows + [depth])
    data, updates, reduction = scatter_operands(g, shape, rows + shape[depth:],
                                                crowd=math.prod(rows) / math.prod(shape[:depth]))
    g.output(g.op("ScatterND", data, g.constant(indices) if g.chance(0.3) else g.given(indices),
                  updates, reduction=reduction))


@maker(11, 17)
def scatter_nd_before_18(g: Graph) -> None:
    scatter_nd(g)


@maker(18)
def scatter_nd(g: Graph) -> None:
    shape = g.shape(g.integer(1, 4), 5)
    rows = [0] if g.chance(0.05) else g.shape(g.integer(0, 3), 4)
    add_scatter_nd(g, shape, g.integer(1, len(shape)), rows)


@maker(18)
def scatter_nd_of_many(g: Graph) -> None:
    """Too many for each cell to look at each update."""
    add_scatter_nd(g, [g.integer(50, 70), g.integer(40, 60)] + g.shape(g.integer(0, 1), 3), 2,
                   [g.integer(2200, 4000)])


def add_scatter_elements(g: Graph, kind: str) -> None:
    shape = g.shape(g.integer(1, 4), 6)
    axis = any_axis(g, len(shape))
    picks = [g.integer(1, size) for size in shape]
    picks[axis] = g.integer(1, g.choose(6, 50))
    indices = any_indices(g, shape[axis], picks).astype(g.choose(np.int32, np.int64))
    data, updates, reduction = scatter_operands(g, shape, picks, kind != "Scatter",
                                                picks[axis] / shape[axis])
    g.output(g.op(kind, data, g.constant(indices) if g.chance(0.3) else g.given(indices), updates,
                  axis=axis or None, reduction=reduction))


@maker(11)
def scatter_elements(g: Graph) -> None:
    add_scatter_elements(g, "ScatterElements")


@maker(9, 10)
def scatter_before_11(g: Graph) -> None:
    add_scatter_elements(g, "Scatter")


def sparse(g: Graph, shape: list[int], dtype: Any) -> Array:
    return (g.array(shape, dtype) * (g.random.random(shape) < g.choose(0, 0.3, 1))).astype(dtype)


@maker(9)
def non_zero(g: Graph) -> None:
    shape = g.shape(g.integer(0, 4)) + [0] * g.chance(0.1)
    x = g.given(sparse(g, shape, g.choose(np.float32, np.int32, np.int64, np.uint8, bool)))
    places = g.op("NonZero", x)
    g.output(places)
    if shape and g.opset >= 11 and 0 not in shape:
        g.output(g.op("GatherND", x, g.op("Transpose", places)))


@maker(9)
def compress(g: Graph) -> None:
    shape = g.shape(g.integer(1, 4))
    axis = maybe(g, any_axis(g, len(shape)))
    length = math.prod(shape) if axis is None else shape[axis]
    condition = sparse(g, [g.choose(length, g.integer(1, length))], bool)
    x = g.value(shape, g.choose(*NUMBERS, *NARROW, bool))
    g.output(g.op("Compress", x, g.given(condition), axis=axis))


@maker(10)
def non_max_suppression(g: Graph) -> None:
    batches, classes, count = g.integer(1, 3), g.integer(1, 4), g.integer(1, g.choose(9, 900))
    is_centred = g.chance()
    boxes = g.random.uniform(-1, 8, (batches, count, 4))
    boxes[..., :2] *= g.choose(1, 8)
    if not is_centred:
        boxes[..., 2:] += boxes[..., :2]
    scores = g.random.random((batches, classes, count))
    if g.chance():  # for ties, and for overlaps and scores that equal their thresholds
        boxes, scores = np.round(boxes), np.round(scores * 4) / 4
    most = g.choose(-1, 1, 5, 100, 2**63 - 1)
    optional = [g.constant([most]) if most > 100 else sizes(g, [most]),
                g.given(np.float32([g.choose(0, 0.25, 0.5, 0.5, 1)])),
                g.given(np.float32([g.choose(0, 0.5, 0.5, 2)]))]
    kept = g.op("NonMaxSuppression", g.given(np.float32(boxes)), g.given(np.float32(scores)),
                *optional[:g.choose(0, 1, 2, 2, 3, 3, 3)],
                center_point_box=1 if is_centred else None)
    g.output(kept, g.op("Gather", g.value([max(batches, classes, count)]), kept))


def add_roi_align(g: Graph, image: list[int], most_bins: int) -> None:
    count, scale = g.integer(1, 5), g.choose(1.0, 0.5, 0.0625)
    corners = g.random.uniform(-0.3, 1.3, (count, 2, 2)) * [image[3], image[2]] / scale
    if g.chance(0.3):
        corners = np.round(corners)
    ratio = maybe(g, g.choose(0, 0, 1, 2, 3))
    mode = maybe(g, g.choose("half_pixel", "output_half_pixel")) if g.opset >= 16 else None
    if not ratio:  # ONNX Runtime fails on a negative number of samples.
        corners.sort(axis=1)
    g.output(g.op("RoiAlign", g.value(image), g.given(np.float32(corners.reshape(count, 4))),
                  g.given(g.random.integers(image[0], size=count)),
                  output_height=maybe(g, g.integer(1, most_bins)),
                  output_width=maybe(g, g.integer(1, most_bins)), sampling_ratio=ratio,
                  spatial_scale=scale, mode=maybe(g, g.choose("avg", "max")),
                  coordinate_transformation_mode=mode))


@maker(10, 21)
def roi_align(g: Graph) -> None:
    add_roi_align(g, g.shape(2, 3) + g.shape(2, 20), 5)


@maker(10, 21)
def roi_align_of_large_bins(g: Graph) -> None:
    add_roi_align(g, [1, 2, g.integer(100, 200), g.integer(100, 200)], 3)


@maker(9)
def max_unpool(g: Graph) -> None:
    axes = g.integer(1, 3)
    kernel, strides = g.shape(axes, 3), maybe(g, g.shape(axes, 3))
    pads = maybe(g, [g.integer(0, (size - 1) // 2) for size in kernel * 2])
    image = g.shape(2, 3) + [
        g.integer(0, 4) * (strides[i] if strides else 1) + size
        - (pads[i] + pads[axes + i] if pads else 0) for i, size in enumerate(kernel)]
    window = {"kernel_shape": kernel, "strides": strides, "pads": pads}
    pooled = g.many("MaxPool", 2, g.given(g.array(image)), **window)
    g.output(g.op("MaxUnpool", *pooled, *[sizes(g, image)] if g.chance() else [], **window))


@maker(11)
def max_unpool_to_larger_shape(g: Graph) -> None:
    image = g.shape(2, 2) + [g.integer(2, 9) for _ in range(2)]
    window = {"kernel_shape": [2, 2], "strides": [2, 2]}
    pooled = g.many("MaxPool", 2, g.input(g.array(image)), **window)
    g.output(g.op("MaxUnpool", *pooled, sizes(g, image), **window))


@maker(20)
def affine_grid(g: Graph) -> None:
    axes = g.integer(2, 3)
    image = g.shape(2, 3) + g.shape(axes, 9)
    g.output(g.op("AffineGrid", g.value([image[0], axes, axes + 1]), sizes(g, image),
                  align_corners=maybe(g, g.integer(0, 1))))


@maker(18)
def center_crop_pad(g: Graph) -> None:
    rank = g.integer(1, 4)
    axes = maybe(g, [int(axis) - rank * g.chance()
                     for axis in g.random.permutation(rank)[:g.integer(1, rank)]])
    x = g.value(g.shape(rank), g.choose(*NUMBERS, np.int8, np.uint8, bool))
    g.output(g.op("CenterCropPad", x, sizes(g, g.shape(len(axes) if axes else rank, 9)), axes=axes))


@maker(18)
def col2im(g: Graph) -> None:
    axes, dtype = g.choose(1, 2, 2, 3), g.choose(np.float32, np.float32, np.int32, np.int64)
    block, strides, dilations = g.shape(axes, 4), g.shape(axes, 3), g.shape(axes, g.choose(1, 3))
    pads = [g.integer(0, 2) for _ in range(2 * axes)]
    spans = [(size - 1) * dilation + 1 for size, dilation in zip(block, dilations)]
    image = [max(1, span - pads[i] - pads[axes + i]) + g.integer(0, 5)
             for i, span in enumerate(spans)]
    blocks = math.prod((image[i] + pads[i] + pads[axes + i] - spans[i]) // strides[i] + 1
                       for i in range(axes))
    x = g.given(g.array([g.integer(1, 2), g.integer(1, 3) * math.prod(block), blocks], dtype))
    g.output(g.op("Col2Im", x, sizes(g, image), sizes(g, block), pads=pads, strides=strides,
                  dilations=dilations if max(dilations) > 1 else None))
    # ONNX Runtime lacks integers, and misplaces the blocks unless the image has two axes.
    g.by_reference |= axes != 2 or dtype != np.float32
