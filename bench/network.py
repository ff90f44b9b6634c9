"""Makes the network of tests/conformance/onnx/mobilenet.py, which must be on PYTHONPATH, and
beside it batch1.onnx: the same with its batch size fixed, since ONNX Runtime Web refuses an open
one."""
import mobilenet
import onnx

mobilenet.build()
model = onnx.load(str(mobilenet.FOLDER / "model.onnx"))
for value in (*model.graph.input, *model.graph.output):
    value.type.tensor_type.shape.dim[0].dim_value = 1
onnx.save(model, str(mobilenet.FOLDER / "batch1.onnx"))
