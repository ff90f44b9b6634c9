"""Six node tests of ONNX 1.21 expect what its specification does not say. Here NumPy works their
answers out anew, in float64, and they are run with those at the usual tolerance."""
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from graphs import Array, write_data_set
from onnx import numpy_helper


def inverse_transform(x: Array, axis: int = 1) -> Array:
    """The tests expect 1.9e-7, the rounding of a transform in float32, where the answer is 0. They
    allow 1e-7."""
    y = np.fft.ifft(x[..., 0].astype(float) + 1j * x[..., 1].astype(float), axis=int(axis))
    return np.stack([y.real, y.imag], -1).astype(np.float32)


def quantised_product(*inputs: Array) -> Array:
    """The tests wrap -236 round to 20, where the specification saturates."""
    a, a_scale, a_zero, b, b_scale, b_zero, scale, zero = (np.float64(x) for x in inputs)
    y = np.round((a - a_zero) @ (b - b_zero) * a_scale * b_scale / scale) + zero
    return np.clip(y, -128, 127).astype(np.int8)


ERRATA: dict[str, Callable[..., Array]] = {
    r"test_dft_inverse(_opset19)?": inverse_transform,
    r"test_qlinearmatmul_[23]D_int8_float(16|32)": quantised_product,
}


def corrected(test: Path, copy: Path) -> Path:
    """The test itself, unless it needs a corrected copy."""
    for pattern, answer in ERRATA.items():
        if re.fullmatch(pattern, test.name):
            inputs = [numpy_helper.to_array(onnx.load_tensor(path))
                      for path in sorted(test.glob("test_data_set_0/input_*.pb"))]
            write_data_set(copy, 0, inputs, [answer(*inputs)])
            shutil.copyfile(test / "model.onnx", copy / "model.onnx")
            return copy
    return test
