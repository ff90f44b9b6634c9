"""Fourier transforms, and the tables that go with them."""
from typing import Any

import numpy as np
from graphs import Graph, maker, onnx_type


def transform_length(g: Graph) -> int:
    """Of one stage, of several, or with a prime factor that takes a convolution."""
    return int(g.choose(g.integer(1, 20), g.integer(1, 70), 64, 400, 257, 526))


def is_beyond_onnx_runtime(length: int) -> bool:
    """Its own error reaches the tolerance, except at short lengths and powers of two."""
    return length > 20 and length & (length - 1) != 0


def integer_type(g: Graph) -> Any:
    return g.choose(np.int32, np.int64)


def add_dft(g: Graph, length: int, size: int, parts: int, **attributes: Any) -> None:
    """`size` is that of the input's axis, and a length of 0 is left out."""
    shape = g.shape(g.integer(2, 4), 3)
    axis = g.integer(0, len(shape) - 1)
    shape[axis] = size
    inputs = [g.value([*shape, parts], g.choose(np.float32, np.float32, np.float64)),
              g.given(np.array(length, integer_type(g))) if length else ""]
    given = g.choose(axis, axis - len(shape) - 1)
    if g.opset < 20:
        attributes["axis"] = None if axis == 1 else given
    elif given != -2:
        inputs.append(g.given(np.array(given)))
    g.output(g.op("DFT", *inputs, **attributes))


@maker(17)
def dft(g: Graph) -> None:
    length, parts, inverse = transform_length(g), g.integer(1, 2), g.choose(None, 1)
    size = g.choose(length, length, g.integer(1, 2 * length))
    add_dft(g, length if size != length else 0, size, parts, inverse=inverse,
            onesided=g.choose(None, 1) if parts == 1 and not inverse else None)
    g.by_reference = is_beyond_onnx_runtime(length)


@maker(17)
def dft_to_real(g: Graph) -> None:
    length = transform_length(g) + 1
    size = g.choose(length // 2 + 1, g.integer(2, length))
    add_dft(g, g.choose(0, length), size, 2, inverse=1, onesided=1)
    g.by_reference = True  # ONNX Runtime lacks the inverse of a one-sided spectrum.


@maker(17)
def stft(g: Graph) -> None:
    length, step = transform_length(g), g.integer(1, 40)
    signal = g.value([g.integer(1, 3), length + g.integer(0, 99), 1])
    window, kind = g.value([length]) if g.chance() else "", integer_type(g)
    frame_length = "" if window and g.chance() else g.given(np.array(length, kind))
    g.output(g.op("STFT", signal, g.given(np.array(step, kind)), window, frame_length,
                  onesided=g.choose(None, 0, 1)))
    g.by_reference = is_beyond_onnx_runtime(length)


@maker(17)
def stft_as_pytorch_exports_it(g: Graph) -> None:
    """The signal has no axis for its parts."""
    length = g.choose(2, 16, 64)
    signal = g.value([g.integer(1, 3), length + g.choose(0, g.integer(1, 99))])
    g.output(g.op("STFT", signal, g.constant(g.integer(1, 9)), g.value([length])))


@maker(17)
def stft_complex(g: Graph) -> None:
    length = transform_length(g)
    signal = g.value([g.integer(1, 3), length + g.integer(0, 30), 2])
    g.output(g.op("STFT", signal, g.constant(g.integer(1, 9)), g.value([length]), onesided=0))
    g.by_reference = True  # ONNX Runtime gives NaN and nonsense for a complex signal.


@maker(17)
def cosine_window(g: Graph) -> None:
    size = g.given(np.array(g.choose(g.integer(2, 40), 400), integer_type(g)))
    g.output(g.op(g.choose("HannWindow", "HammingWindow", "BlackmanWindow"), size,
                  periodic=g.choose(None, 0, 1),
                  output_datatype=g.choose(None, onnx_type(np.float64))))


@maker(17)
def mel_weight_matrix(g: Graph) -> None:
    rate, kind = g.choose(8000, 16000, 44100), integer_type(g)
    sizes = g.integer(1, 80), g.choose(2 * g.integer(4, 50), 400, 512), rate
    edges = g.choose(0, g.random.uniform(0, 300)), g.choose(0.5, g.random.uniform(0.1, 0.5)) * rate
    g.output(g.op("MelWeightMatrix", *(g.given(np.array(size, kind)) for size in sizes),
                  *(g.given(np.array(edge, np.float32)) for edge in edges),
                  output_datatype=g.choose(None, onnx_type(np.float64))))
