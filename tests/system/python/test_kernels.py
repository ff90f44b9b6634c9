"""Kernels, generating, and errors."""
import pickle
import tempfile
import unittest
from pathlib import Path

import needs
import numpy as np
from numpy.testing import assert_array_equal

import fragkit as fk

A = np.arange(6.0).reshape(2, 3)
BOTH = "void process(out float half_, out int whole) { half_ = A() / 2.0; whole = int(A()); }"


class Kernels(unittest.TestCase):
    def test_tensors_stay_on_the_device(self):
        scale, y = fk.kernel(needs.SCALE), fk.tensor(A)
        before = fk.default_device.stats
        for k in 2, 3.0, np.float32(0.5), np.int64(4), True:
            y = scale(A=y, k=k)
        after = fk.default_device.stats
        self.assertEqual(after.bytes_uploaded, before.bytes_uploaded)
        self.assertEqual(after.bytes_read, before.bytes_read)
        assert_array_equal(y, A * 12)

    def test_every_target(self):
        for target in "es100", "gl330":
            device = fk.Device(target=target)
            self.assertEqual(device.info.target, target)
            assert_array_equal(device.kernel(needs.SCALE)(A=A, k=2), A * 2)
            with self.assertRaisesRegex(ValueError, "another device"):
                fk.kernel(needs.SCALE)(A=device.tensor(A), k=2)
        with self.assertRaisesRegex(ValueError, "'es400', but must be"):
            fk.Device(target="es400")
        with self.assertRaisesRegex(fk.DeviceError, "adapter 99"):
            fk.Device(adapter=99)

    def test_uniforms_of_every_kind_and_name(self):
        kernel = fk.kernel("""
            struct Light { float power; };
            uniform Light light; uniform mat2 turn; uniform bool on; uniform ivec2 at;
            vec2 process(int idx[1]) {
                return on ? light.power * turn * self() + vec2(at) + shape() : vec2(0.0);
            }""")
        y = kernel({"light.power": 2, "at": (10, 20), "shape": np.array([[100.0, 200.0]])},
                   turn=[[1, 2], [3, 4]], on=True, self=np.array([[1.0, 0.5]]))
        assert_array_equal(y, [[115, 228]])

    def test_no_value_outlasts_its_run(self):
        kernel = fk.kernel("uniform float k = 5.0; float process() { return k * A(); }")
        assert_array_equal(kernel(A=A, k=2), A * 2)
        assert_array_equal(kernel(A=A), A * 5)
        scale = fk.kernel(needs.SCALE)
        scale(A=A, k=2)
        with self.assertRaisesRegex(ValueError, "'k' .* is not set"):
            scale(A=A)

    def test_several_outputs(self):
        both = fk.kernel(BOTH)
        for _ in range(2):
            with self.assertRaisesRegex(ValueError, "unknown parameter 'k'"):
                both(A=A, k=1)
            outputs = both(A=A)
            self.assertEqual(list(outputs), ["half_", "whole"])
            assert_array_equal(outputs["half_"], A / 2)
        both(A=A * 2, into=list(outputs.values()))
        assert_array_equal(outputs["whole"], A * 2)

    def test_outputs_that_depend_on_the_rank(self):
        kernel = fk.kernel(f"#if RANK_A == 2\n{BOTH}\n#else\n"
                           "float process() { return -A(); }\n#endif")
        for _ in range(2):
            assert_array_equal(kernel(A=A[1]), -A[1])
            assert_array_equal(kernel(A=A)["whole"], A)

    def test_shapes_share_a_program(self):
        device = fk.Device()
        scale = device.kernel(needs.SCALE)
        for size in range(2, 30):
            assert_array_equal(scale(A=np.ones(size), k=size), np.full(size, size))
        self.assertLessEqual(device.stats.compiles, 3)

    def test_options_of_a_run(self):
        count = fk.kernel("float process(int idx[1]) { return float(idx[0] + 1); }")
        y = count(shape=[5], layout="unpacked", storage="f16")
        self.assertEqual((y.layout, y.storage), ("unpacked", "f16"))
        self.assertIs(count(shape=(2,), into=y, at=3), y)
        assert_array_equal(y, [1, 2, 3, 1, 2])
        self.assertEqual(count.prepare(shape=[5])["outputs"][0]["shape"], [5])

    def test_defines_and_includes(self):
        source = '@include "one.glsl"\nfloat process() { return ON ? F * ONE + float(N / 2) : G; }'
        defines: dict = {"ON": True, "F": 2.0, "N": 3, "G": "1.0 / 3.0"}
        one = "const float ONE = 1.0;"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "one.glsl").write_text(one)
            Path(folder, "ü.glsl").write_text(source)
            for kernel in (fk.kernel(Path(folder, "ü.glsl"), defines=defines),
                           fk.kernel(source, defines=defines, include_paths=[Path(folder)]),
                           fk.kernel(source, defines=defines, files={"one.glsl": one})):
                self.assertEqual(float(kernel()), 3)

    def test_generating(self):
        shader = fk.generate("float process() { return A() + float(B()); }",
                             {"A": (4, 4), "B": fk.Spec((4,), np.int32, "unpacked")},
                             target="gl330")
        self.assertTrue(shader["fragment"].startswith("#version 330"))
        self.assertEqual([(each["name"], each["dtype"]) for each in shader["samplers"]],
                         [("A", "float32"), ("B", "int32")])


class Errors(unittest.TestCase):
    def test_a_mistake_has_its_place_also_in_another_process(self):
        for source, status in ("1.0 +;", "syntax"), ("1.0 + 1;", "type"), ("1.0+nope();", "link"):
            with self.assertRaises(fk.KernelError) as caught:
                fk.kernel(f"float process() {{\n  return {source}\n}}", name="é.glsl")()
            error = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((error.status, error.file, error.line), (status, "é.glsl", 2))
            self.assertIn(f"é.glsl:2:{error.column}: ", str(error))

    def test_a_fault_is_raised_by_the_read_or_with_check_by_the_run(self):
        source = "float process() {\n return A(I()); }"
        values = {"A": A[0], "I": np.array([0, 3, 1])}
        with self.assertRaises(fk.FaultError) as caught:
            fk.kernel(source)(values).numpy()
        self.assertEqual((caught.exception.status, caught.exception.line), ("check", 2))
        self.assertRaises(fk.FaultError, fk.kernel(source, check=True), values)
        assert_array_equal(fk.kernel(source, safe=True)(values), [0, 2, 1])

    def test_an_error_of_a_file_is_an_os_error(self):
        with self.assertRaises(OSError) as caught:
            fk.model("missing.onnx")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.status, error.line), ("file", None))
        self.assertIn("missing.onnx", str(error))

    def test_wrong_calls_leave_the_kernel_usable(self):
        scale = fk.kernel(needs.SCALE)
        calls: list = [
            (TypeError, "by name", lambda: scale(A)),
            (TypeError, "twice", lambda: scale({"A": A}, A=A, k=1)),
            (TypeError, "into", lambda: scale(A=A, k=1, into=A)),
            (TypeError, "into", lambda: scale(A=A, k=1, into=[])),
            (TypeError, "complex", lambda: scale(A=A, k=1j)),
            (ValueError, "'k' is None", lambda: scale(A=A, k=None)),
            (ValueError, "cannot be a name", lambda: scale({"A\0": A}, k=1)),
            (ValueError, "takes 1 value", lambda: scale(A=A, k=[1, 2])),
            (ValueError, "tensor is needed", lambda: scale(A=scale, k=1)),
            (ValueError, "'layout' is 'x'", lambda: scale(A=A, k=1, layout="x")),
            (ValueError, "whole numbers", lambda: scale(A=A, k=1, shape=[2**40]))]
        for kind, words, call in calls:
            self.assertRaisesRegex(kind, words, call)
            assert_array_equal(scale(A=A, k=3), A * 3)


needs.main_with_device()
