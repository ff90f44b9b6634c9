"""Writes hues.onnx, a model for examples: the odds that a colour is red, green or blue."""
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

graph = helper.make_graph(
    [helper.make_node("MatMul", ["colours", "weights"], ["scores"]),
     helper.make_node("Softmax", ["scores"], ["odds"])],
    "hues",
    [helper.make_tensor_value_info("colours", onnx.TensorProto.FLOAT, ["batch", 3])],
    [helper.make_tensor_value_info("odds", onnx.TensorProto.FLOAT, ["batch", 3])],
    [numpy_helper.from_array(np.float32(np.log(8) * np.eye(3)), "weights")])
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
onnx.save(model, str(Path(__file__).with_suffix(".onnx")))
