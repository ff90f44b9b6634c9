"""Usage: installed_examples.py YUNET EXPECTED.npz. What a user of the installed package does."""
import importlib.metadata
import sys

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import fragkit as fk

assert fk.__file__.startswith(sys.prefix), fk.__file__
assert fk.__version__ == importlib.metadata.version("fragkit")

array = np.arange(24.0).reshape(2, 4, 3)
scale = fk.kernel("uniform float k; float process() { return k * A(); }")
y = scale(A=array, k=2.0)
assert_array_equal(y.numpy(), array * 2)
assert_array_equal(np.asarray(y), array * 2)

swap = fk.kernel("vec3 process(int idx[2]) { return A().bgr; }")
assert_array_equal(swap(A=y), array[..., ::-1] * 2)

bins = np.random.default_rng(0).integers(0, 16, 1000)
count = fk.kernel("@scatter(add, 16) float process(out int at[1]) { at[0] = A(); return 1.0; }")
assert_array_equal(count(A=bins), np.bincount(bins))

expected = dict(np.load(sys.argv[2]))
outputs = fk.model(sys.argv[1])(input=expected.pop("input"))
assert list(outputs) == list(expected)
for name, right in expected.items():
    assert_allclose(outputs[name].numpy(), right, rtol=0, atol=1e-3 * abs(right).max())
