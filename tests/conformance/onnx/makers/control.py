"""If, Loop, Scan and local functions, which may read what lies outside them."""
from collections.abc import Callable
from typing import Any

import numpy as np
from graphs import Graph, maker, onnx_type
from onnx import helper


def subgraph(g: Graph, inputs: list[Any], body: Callable[..., list[str]],
             outputs: list[Any]) -> Any:
    """Of the nodes that `body` adds. Both lists hold an array like each of its values."""
    def declare(name: str, like: Any) -> Any:
        like = np.asarray(like)
        return helper.make_tensor_value_info(name, onnx_type(like.dtype), like.shape)

    outer, g.nodes = g.nodes, []
    names = [g.name() for _ in inputs]
    results = [g.op("Identity", value) for value in body(*names)]
    nodes, g.nodes = g.nodes, outer
    return helper.make_graph(nodes, g.name(), list(map(declare, names, inputs)),
                             list(map(declare, results, outputs)))


def condition(g: Graph, x: str) -> str:
    """It is constant, or follows from a shape, an input or a kernel's result."""
    way = g.integer(0, 2)
    if way == 0:
        return g.given(np.array(g.chance()))
    if way == 1:
        return g.op("Greater", g.op("Size", x), g.constant(g.integer(1, 30)))
    return g.op("Greater", g.op("ReduceMax", x, keepdims=0), g.constant(1.2, np.float32))


def choice(g: Graph, x: str, like: Any, depth: int) -> str:
    def branch() -> list[str]:
        y = g.op(g.choose("Tanh", "Neg", "Identity"), x)
        y = choice(g, y, like, depth - 1) if depth and g.chance(0.7) else y
        return [g.op("Add", y, g.constant(g.array(like.shape[-1:]))) if g.chance() else y]

    return g.op("If", condition(g, x), then_branch=subgraph(g, [], branch, [like]),
                else_branch=subgraph(g, [], branch, [like]))


@maker(13)
def control_if(g: Graph) -> None:
    like = g.array(g.shape(2))
    x = g.op("Sin", g.value(like.shape))
    g.output(g.op("Mul", choice(g, g.op("Exp", x), like, depth=2), x))


@maker(13)
def control_loop(g: Graph) -> None:
    """States that swap, a counter that indexes, a branch inside, and each way to end."""
    like, limit = g.array(g.shape(2)), g.integer(0, 5)
    table = g.value([6, *like.shape])
    counts, tests = g.choose((True, False), (False, True), (True, True))

    def body(step: str, goes_on: str, a: str, b: str, total: str) -> list[str]:
        mixed = g.op("Tanh", g.op("Add", choice(g, a, like, depth=0), g.op("Gather", table, step)))
        total = g.op("Add", total, g.constant(1, np.int32))
        goes_on = g.op("Less", total, g.constant(limit, np.int32)) if tests else goes_on
        return [goes_on, b, mixed, total, g.op("Neg", mixed), step]

    states = [like, like, np.int32(0)]
    count = g.given(np.array(g.integer(0, 6))) if counts else ""
    first = g.given(np.array(g.chance(0.9))) if tests or g.chance() else ""
    g.output(*g.many("Loop", 5, count, first, g.value(like.shape), g.given(like),
                     g.given(np.int32(0)),
                     body=subgraph(g, [0, True, *states], body, [True, *states, like, 0])))


@maker(13)
def control_growing_loop(g: Graph) -> None:
    """Its state has a new shape in each iteration."""
    def body(step: str, goes_on: str, so_far: str) -> list[str]:
        last = g.op("Slice", so_far, g.constant([-2]), g.constant([2**63 - 1]))
        return [goes_on, g.op("Concat", so_far, g.op("Cos", last), axis=0)]

    graph = subgraph(g, [0, True, np.float32([0])], body, [True, np.float32([0])])
    for value in graph.input[2], graph.output[1]:
        value.type.tensor_type.shape.dim[0].Clear()
    g.output(g.op("Loop", g.input(np.array(g.integer(1, 4))), "", g.value([3]), body=graph))


@maker(13)
def control_scan(g: Graph) -> None:
    like, length = g.array(g.shape(2)), g.integer(1, 6)
    axes = [g.integer(-3, 2) for _ in range(4)]
    sequences = [g.value(np.insert(like.shape, axis % 3, length)) for axis in axes[:2]]

    def body(state: str, a: str, b: str) -> list[str]:
        state = g.op("Tanh", g.op("Add", g.op("Mul", state, a), b))
        return [state, g.op("Relu", state), g.op("Less", a, b)]

    g.output(*g.many("Scan", 3, g.value(like.shape), *sequences, num_scan_inputs=2,
                     body=subgraph(g, [like] * 3, body, [like, like, like > 0]),
                     scan_input_axes=axes[:2], scan_output_axes=axes[2:],
                     scan_input_directions=[g.integer(0, 1) for _ in range(2)],
                     scan_output_directions=[g.integer(0, 1) for _ in range(2)]))


@maker(13)
def control_computed_shape(g: Graph) -> None:
    """Data decides where a slice ends."""
    x = g.given(g.array([g.integer(2, 9), 3]))
    end = g.op("ArgMax", g.op("Reshape", x, g.constant([-1])))
    part = g.op("Slice", g.op("Exp", x), g.constant([0]), end)
    g.output(g.op("Concat", part, g.op("Neg", x), axis=0), g.op("Shape", part))


@maker(13)
def control_wide_ends(g: Graph) -> None:
    """One end is computed, and the other is the largest int64."""
    x = g.given(g.array([g.integer(2, 9), 3]))
    end = g.op("ArgMax", g.op("Reshape", x, g.constant([-1])))
    ends = g.op("Concat", end, g.constant([2**63 - 1]), axis=0)
    g.output(g.op("Slice", x, g.constant([0, 1]), ends))


@maker(13)
def control_wide_mask(g: Graph) -> None:
    """As masked_fill with an end of int64. The masked integers cross from one plan to the next."""
    shape = [g.integer(1, 4), g.choose(5, 1100)]
    x, mask = g.given(g.array(shape, np.int64)), g.array(shape, bool)
    mask[:, 2] = True
    least, most = g.constant(-2**63), g.op("Expand", g.constant(2**63 - 1), g.constant(shape))
    low, high = (g.op("Where", g.op("Not", g.given(~mask)), x, end) for end in (least, most))
    g.output(g.op("NonZero", g.given(mask[0])), g.op("ArgMax", low, axis=1),
             g.op("ArgMin", high, axis=1), g.op("Equal", x, most))


def referring(node: Any, name: str, reference: str) -> Any:
    node.attribute.add(name=name, ref_attr_name=reference, type=1)
    return node


@maker(16)
def control_functions(g: Graph) -> None:
    """One calls another, passes it an attribute that may be left out, and reuses outer names."""
    opsets = [helper.make_opsetid("", g.opset), helper.make_opsetid("local", 1)]
    inner, outer = g.name(), g.name()
    g.functions.append(helper.make_function(
        "local", inner, ["v1", "low"], ["v3", "v2"],
        [referring(helper.make_node("LeakyRelu", ["v1"], ["v2"]), "alpha", "slope"),
         helper.make_node("Clip", ["v2", "low"], ["v3"])], opsets, ["slope"]))
    call = helper.make_node(inner, ["x", "low"], ["v1", "v2"], domain="local")
    g.functions.append(helper.make_function(
        "local", outer, ["x", "low"], ["y"],
        [referring(call, "slope", "leak"), helper.make_node("Add", ["v1", "v2"], ["y"])], opsets,
        attribute_protos=[helper.make_attribute("leak", 0.25)]))
    x = g.value(g.shape(3))
    low = g.constant(-0.1, np.float32)
    x = g.op(outer, x, low, domain="local", leak=g.choose(None, 0.5))
    g.output(g.op(outer, x, low, domain="local"),
             *g.many(inner, 2, x, low, domain="local", slope=g.choose(None, 2.0)))
