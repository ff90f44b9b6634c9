"""Usage: branches.py FILE

Writes a model whose path depends on its data. With s the sum of x, and d = 2x:
y is d + x if s > 10, else d * d if s > 0, and else -d; then y is doubled `count` times."""
import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node


def port(name: str, dtype: int = TensorProto.FLOAT, rank: int = 1) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, dtype, ["n"] * rank)


def branch(*nodes: onnx.NodeProto) -> onnx.GraphProto:
    return helper.make_graph(list(nodes), "branch", [], [port(nodes[-1].output[0])])


positive = branch(
    make_node("Greater", ["sum", "ten"], ["is_large"]),
    make_node("If", ["is_large"], ["chosen"],
              then_branch=branch(make_node("Add", ["d", "x"], ["tripled"])),
              else_branch=branch(make_node("Mul", ["d", "d"], ["squared"]))))
body = helper.make_graph(
    [make_node("Identity", ["goes"], ["goes_on"]), make_node("Add", ["state", "state"], ["next"])],
    "body", [port("step", TensorProto.INT64, 0), port("goes", TensorProto.BOOL, 0), port("state")],
    [port("goes_on", TensorProto.BOOL, 0), port("next")])
graph = helper.make_graph(
    [make_node("Add", ["x", "x"], ["d"]),
     make_node("ReduceSum", ["x"], ["sum"], keepdims=0),
     make_node("Greater", ["sum", "zero"], ["is_positive"]),
     make_node("If", ["is_positive"], ["start"], then_branch=positive,
               else_branch=branch(make_node("Neg", ["d"], ["negated"]))),
     make_node("Loop", ["count", "", "start"], ["y"], body=body)],
    "branches", [port("x"), port("count", TensorProto.INT64, 0)], [port("y")],
    [numpy_helper.from_array(np.array(value, np.float32), name)
     for name, value in (("zero", 0), ("ten", 10))])
onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), sys.argv[1])
