"""Usage: expected.py FOLDER

Leaves yunet there, with an input and what ONNX Runtime makes of it."""
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx

from common import find_model
from graphs import open_onnx_runtime

folder, path = Path(sys.argv[1]), find_model("yunet")
shutil.copyfile(path, folder / path.name)
graph = onnx.load(str(path)).graph
image = np.random.default_rng(1).uniform(0, 255, (1, 3, 320, 320)).astype(np.float32)
image.tofile(folder / "image.bin")
outputs = open_onnx_runtime(path)({graph.input[0].name: image})
(folder / "expected.json").write_text(json.dumps(
    {port.name: {"shape": output.shape, "data": output.ravel().tolist()}
     for port, output in zip(graph.output, outputs)}))
