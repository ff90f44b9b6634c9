"""Resize and GridSample."""
from typing import Any

import numpy as np
from graphs import Graph, maker

MAPPINGS = ("half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric")


def resize(g: Graph, x: str, shape: list[int], sizes: list[int], **attributes: Any) -> str:
    """To these sizes of the last two axes, in any of the ways to say so."""
    axes = g.choose(None, [2, 3], [3, 2]) if g.opset >= 18 else None
    wanted = shape[:2] + sizes
    listed = axes or range(4)
    if g.chance():
        policy = g.choose(None, "stretch", "not_larger", "not_smaller") if axes else None
        return g.op("Resize", x, "", "", g.constant([wanted[axis] for axis in listed]), axes=axes,
                    keep_aspect_ratio_policy=policy, **attributes)
    # The oracles differ on align_corners with a length that is not whole.
    excess = 1e-5 if attributes.get("coordinate_transformation_mode") == "align_corners" else 0.37
    scales = [(wanted[axis] + excess * (axis > 1)) / shape[axis] for axis in listed]
    return g.op("Resize", x, "", g.constant(scales, np.float32), axes=axes, **attributes)


def other_sizes(g: Graph, shape: list[int], most: int) -> list[int]:
    """ONNX Runtime copies an image that keeps its size, whatever the scales."""
    return [g.choose(*(size for size in range(3, most) if size != own)) for own in shape[2:]]


@maker(13)
def resize_blends(g: Graph) -> None:
    side = g.integer(4, 12)
    shape = g.shape(2, 5) + [side, side + g.integer(0, 3)]
    mapping = g.choose(*MAPPINGS, *["half_pixel_symmetric"] * (g.opset >= 19))
    g.output(resize(g, g.value(shape), shape, other_sizes(g, shape, 20),
                    mode=g.choose("linear", "cubic"), coordinate_transformation_mode=mapping,
                    cubic_coeff_a=g.choose(None, -0.5)))


@maker(18)
def resize_antialias(g: Graph) -> None:
    side = g.choose(9, 14, 90)
    shape = g.shape(2, 3) + [side, side + g.integer(0, 3)]
    mode = g.choose("linear", "cubic")
    g.output(resize(g, g.value(shape), shape, other_sizes(g, shape, 13), mode=mode, antialias=1,
                    coordinate_transformation_mode=g.choose(*MAPPINGS[:2]),
                    exclude_outside=g.integer(0, 1) if mode == "cubic" else None))


@maker(13)
def resize_integers(g: Graph) -> None:
    """By powers of two, whose weights are exact, so that no rounding is in doubt."""
    x = g.value(g.shape(4, 6), g.choose(np.int8, np.uint8, np.int32))
    scales = g.constant([1, 1, g.choose(2, 4), g.choose(1, 2)], np.float32)
    g.output(g.op("Resize", x, "", scales, mode=g.choose("nearest", "linear"),
                  nearest_mode=g.choose(None, "floor", "ceil", "round_prefer_ceil")))


@maker(18)
def resize_crops(g: Graph) -> None:
    shape = g.shape(2, 3) + [g.integer(3, 9), g.integer(3, 9)]
    roi = np.concatenate([g.random.uniform(-0.3, 0.4, 2), g.random.uniform(0.6, 1.3, 2)])
    g.output(g.op("Resize", g.value(shape), g.constant(roi, np.float32), "",
                  g.constant(other_sizes(g, shape, 9)), axes=[2, 3], mode="linear",
                  coordinate_transformation_mode="tf_crop_and_resize", extrapolation_value=2.5))


def sample(g: Graph, rank: int, mode: str | None, by_reference: bool) -> None:
    batch = g.integer(1, 2)
    x = g.value([batch, g.integer(1, 3)] + [g.integer(2, 5) for _ in range(rank)])
    grid = g.random.uniform(-1.6, 1.6, [batch] + g.shape(rank, 4) + [rank]).astype(np.float32)
    paddings = ["zeros", "reflection"]
    # Beyond the border, the oracles differ on where a cubic's taps lie.
    paddings += ["border"] * (not by_reference or mode != "cubic")
    g.output(g.op("GridSample", x, g.given(grid), mode=mode, padding_mode=g.choose(*paddings),
                  align_corners=g.integer(0, 1)))
    g.by_reference = by_reference


@maker(16, 21)
def grid_sample_images(g: Graph) -> None:
    prefix = "bi" * (g.opset < 20)
    sample(g, 2, g.choose(None, "nearest", prefix + "linear", prefix + "cubic"), by_reference=False)


@maker(20)
def grid_sample_any_rank(g: Graph) -> None:
    """ONNX Runtime has only images, and volumes without mode cubic."""
    sample(g, g.choose(1, 3, 3, 4), g.choose("nearest", "linear", "cubic"), by_reference=True)
