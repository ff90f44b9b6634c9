"""Makes the network of tests/conformance/onnx/mobilenet.py, which must be on PYTHONPATH, and
beside it batch1.onnx: the same with its batch size fixed, since ONNX Runtime Web refuses an open
one. bound.npy has the megabytes of textures that a run should stay within."""
import math

import mobilenet
import numpy
import onnx


def memory_bound(model: onnx.ModelProto) -> float:
    """Twice the weights, plus the three largest activations. A layer has one activation: that of
    its Conv, whose size the nodes after it only repeat."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    layers = {node.output[0] for node in graph.node if node.op_type == "Conv"}
    activations = [math.prod(dim.dim_value for dim in value.type.tensor_type.shape.dim)
                   for value in graph.value_info if value.name in layers]
    weights = sum(math.prod(weight.dims) for weight in graph.initializer)
    return float(4e-6 * (2 * weights + sum(sorted(activations)[-3:])))


mobilenet.build()
model = onnx.load(str(mobilenet.FOLDER / "model.onnx"))
for value in (*model.graph.input, *model.graph.output):
    value.type.tensor_type.shape.dim[0].dim_value = 1
onnx.save(model, str(mobilenet.FOLDER / "batch1.onnx"))
numpy.save(mobilenet.FOLDER / "bound.npy", numpy.float32(memory_bound(model)))
