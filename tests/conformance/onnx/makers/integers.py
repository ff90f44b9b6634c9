"""Arithmetic on narrow integers, and operators on bits. ONNX Runtime has kernels for only some of
the types, so ONNX's own evaluator judges."""
from typing import Any

import numpy as np
from graphs import Array, Graph, maker

NARROW = (np.int8, np.uint8, np.int16, np.uint16)


def operands(g: Graph, dtype: Any) -> list[Array]:
    """Two that broadcast, with any bits that a tensor holds."""
    shape = g.shape(g.integer(1, 3))
    other = [g.choose(1, size, size) for size in shape[g.integer(0, len(shape)):]]
    g.by_reference = True
    return [g.random.integers(-2**31, 2**31, size=own).astype(dtype) for own in (shape, other)]


@maker(14)
def narrow_arithmetic(g: Graph) -> None:
    a, b = map(g.given, operands(g, g.choose(*NARROW)))
    g.output(g.op(g.choose("Add", "Sub", "Mul"), a, b), g.op(g.choose("Max", "Min"), a, b, a),
             g.op(g.choose("Abs", "Sign"), a), g.op(g.choose("Less", "Greater", "Equal"), a, b))


@maker(14)
def narrow_division(g: Graph) -> None:
    a, b = operands(g, g.choose(*NARROW))
    divisor = g.given(np.where(b // 16 == 0, 3, b // 16).astype(b.dtype))
    g.output(g.op("Div", g.given(a), divisor), g.op("Mod", g.given(a), divisor, fmod=g.chance()))


@maker(16)
def narrow_choices(g: Graph) -> None:
    a, b = operands(g, g.choose(*NARROW))
    low, high = (g.given(bound) for bound in np.sort(g.array([2], a.dtype)))
    g.output(g.op("Clip", g.given(a), g.choose(low, ""), high),
             g.op("Where", g.value(a.shape, bool), g.given(a), g.given(b)))


@maker(9)
def shrink_integers(g: Graph) -> None:
    x = g.random.integers(-40, 40, size=g.shape(2)).astype(g.choose(*NARROW, np.int32, np.int64))
    g.output(g.op("Shrink", g.given(x), bias=g.choose(0.0, 1.5, 3.0), lambd=g.choose(3.0, 7.5)))


@maker(18)
def bitwise_logic(g: Graph) -> None:
    a, b = map(g.given, operands(g, g.choose(*NARROW, np.int32, np.int64)))
    g.output(*(g.op("Bitwise" + kind, a, b) for kind in ("And", "Or", "Xor")),
             g.op("BitwiseNot", a))


@maker(11)
def bitwise_shift(g: Graph) -> None:
    a, b = operands(g, g.choose(np.uint8, np.uint16))
    places = (b % 20).astype(b.dtype)
    g.output(g.op("BitShift", g.given(a), g.given(places), direction=g.choose("LEFT", "RIGHT")))
