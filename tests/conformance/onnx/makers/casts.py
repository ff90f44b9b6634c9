"""Cast, between all the types."""
import numpy as np
from graphs import Graph, maker, onnx_type

INTEGERS = (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.int64)
FLOATS = (np.float16, np.float32, np.float64)


@maker(9)
def cast_integers(g: Graph) -> None:
    """They wrap."""
    x = g.random.integers(-2**23, 2**23, size=g.shape(g.integer(0, 3))).astype(g.choose(*INTEGERS))
    g.output(g.op("Cast", g.given(x), to=onnx_type(g.choose(*INTEGERS, *FLOATS, bool))))


@maker(9)
def cast_floats(g: Graph) -> None:
    """ONNX leaves open what becomes of a float that an integer cannot hold."""
    x = g.random.uniform(0, 127, size=g.shape(g.integer(0, 3))).astype(g.choose(*FLOATS))
    g.output(g.op("Cast", g.given(x), to=onnx_type(g.choose(*INTEGERS, *FLOATS, bool))))


@maker(9)
def cast_rounds_to_half(g: Graph) -> None:
    """Exactly, and at ties too."""
    shape = g.shape(2, 20)
    x = g.random.integers(-4096, 4096, size=shape) * 2.0 ** g.random.integers(-28, 4, size=shape)
    exact = g.given(x.astype(np.float32))
    rounded = g.op("Cast", g.op("Cast", exact, to=onnx_type(np.float16)), to=onnx_type(np.float64))
    wanted = g.constant(x.astype(np.float16), np.float64)
    g.output(g.op("Less", rounded, wanted), g.op("Greater", rounded, wanted))
    g.by_reference = True  # ONNX Runtime may drop a pair of casts.


@maker(13)
def cast_position_buckets(g: Graph) -> None:
    """As T5 and MPNet number distances. The logarithm of 0 is cast, but never picked; and a power
    of two lies on the edge of a bucket."""
    exact, farthest = g.choose((8, 128), (16, 128), (16, 256), (32, 512))
    distance = g.op("Range", g.constant(0), g.constant(600), g.constant(1))
    ratio = g.op("Div", g.op("Cast", distance, to=onnx_type(np.float32)),
                 g.constant(exact, np.float32))
    part = g.op("Div", g.op("Log", ratio), g.constant(np.log(farthest / exact), np.float32))
    far = g.op("Cast", g.op("Mul", part, g.constant(exact, np.float32)), to=onnx_type(np.int64))
    far = g.op("Min", g.op("Add", far, g.constant(exact)), g.constant(2 * exact - 1))
    bucket = g.op("Where", g.op("Less", distance, g.constant(exact)), distance, far)
    g.output(g.op("Gather", g.value([2 * exact]), bucket))
