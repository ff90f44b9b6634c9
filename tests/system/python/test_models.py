"""ONNX models, by themselves and in graphs."""
import tempfile
import unittest
from pathlib import Path

import needs
import numpy as np
from numpy.testing import assert_array_equal

import fragkit as fk

needs.module("onnx")
import onnx.numpy_helper  # noqa: E402
import onnx.parser  # noqa: E402

A = np.float32([[3, -1, 2], [0, 5, -4]])


def parse(graph, **weights):
    model = onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 17]>' + graph)
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, weights.values(), weights))
    return model


def load(graph, **weights):
    return fk.model(parse(graph, **weights).SerializeToString())


class Models(unittest.TestCase):
    def test_ports(self):
        model = load("g (float[N, ?, 3] x, float[1] b) => (bool[N, ?, 3] y) { y = Less(x, b) }",
                     b=np.float32([1]))
        self.assertEqual(model.inputs, (fk.Port("x", "float32", ("N", None, 3)),
                                        fk.Port("b", "float32", (1,), has_default=True)))
        self.assertEqual(model.outputs, (fk.Port("y", "bool", ("N", None, 3)),))

    def test_any_number_but_zero_in_a_mask_is_true(self):
        model = load("g (bool[3] mask) => (float[3] y) { y = Cast<to = 1>(mask) }")
        mask = np.uint8([255, 0, 2])
        for given in mask, fk.tensor(mask):
            assert_array_equal(model(mask=given)["y"], [1, 0, 1])

    def test_no_input_outlasts_its_run(self):
        model = load("g (float[N, 3] x, float[1] b) => (float[N, 3] y) { y = Add(x, b) }",
                     b=np.float32([1]))
        for _ in range(2):
            assert_array_equal(model(x=A)["y"], A + 1)
            assert_array_equal(model(x=A.tolist(), b=5)["y"], A + 5)
        self.assertRaisesRegex(ValueError, "'x' is not given", model)

    def test_outputs_outlast_runs_and_the_model(self):
        model = load("g (float[N, 3] x) => (float[N, 3] y) { y = Add(x, x) }")
        states = [fk.tensor(A)]
        for _ in range(4):
            states.append(model(x=states[-1])["y"])
            model(x=np.ones((len(states), 3)))
        del model
        for step, state in enumerate(states):
            assert_array_equal(state, A * 2**step)
        self.assertRaisesRegex(ValueError, "cannot be written", states[1].write, A)

    def test_an_output_that_is_an_input_keeps_its_elements(self):
        model = load("g (int64[2] x) => (int64[2] x, int64[2] same) { same = Identity(x) }")
        given = fk.tensor([1, 2])
        outputs = model(x=given)
        given.write([3, 4])
        del given
        for output in outputs.values():
            self.assertEqual((output.dtype, output.numpy().tolist()), (np.int64, [1, 2]))

    def test_numbers_scalars_and_data_that_decides(self):
        model = load("""g (bool flip, int64 n, float16[3] x) => (float16[3] y, int64[M] counted) {
            y = If(flip) <then_branch = a () => (float16[3] negated) { negated = Neg(x) },
                          else_branch = b () => (float16[3] kept) { kept = Abs(x) }>
            counted = Range(zero, n, one) }""", zero=np.array(0), one=np.array(1))
        first = model(flip=True, n=3, x=A[0])
        second = model(flip=np.bool_(False), n=np.uint32(2), x=fk.tensor(A[0]))
        self.assertEqual(first["y"].dtype, np.float16)
        self.assertEqual([each.numpy().tolist() for each in (*first.values(), *second.values())],
                         [[-3, 1, -2], [0, 1, 2], [3, 1, 2], [0, 1]])
        self.assertRaises(TypeError, model, flip=True, n=1.5, x=A[0])

    def test_paths_bytes_and_external_data(self):
        model = parse("g (float[2, 3] x) => (float[2, 3] y) { y = Mul(x, w) }", w=A)
        model.graph.input[0].name = model.graph.node[0].input[0] = "input.1"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "m.onnx")
            onnx.save(model, str(path), save_as_external_data=True, location="w", size_threshold=0)
            for loaded in (fk.model(path), fk.model(str(path)),
                           fk.model(bytearray(path.read_bytes()), folder=Path(folder)),
                           fk.model(path.read_bytes(), files={"w": A.tobytes()})):
                assert_array_equal(loaded({"input.1": A})["y"], A * A)
        self.assertIn("Mul", loaded.plan({"input.1": A}))

    def test_in_a_graph(self):
        graph = fk.graph()
        model = load("g (float[2, 3] x, float b) => (float[2, 3] y) { y = Add(x, b) }")
        y = graph.model(model, x=graph.input("x", (2, 3)), b=1.0)["y"]
        graph.output(z=graph.kernel(fk.kernel(needs.SCALE), A=y, k=2))
        del model
        assert_array_equal(graph(x=A)["z"], (A + 1) * 2)
        self.assertIn("1 pass;", graph.plan())

    def test_refusals(self):
        for contents in b"", b"no model":
            self.assertRaises(fk.FileError, fk.model, contents)
        with self.assertRaisesRegex(fk.UnsupportedError, "Nope"):
            load("g (float x) => (float y) { y = Nope(x) }")
        model = fk.model(needs.HUES)
        self.assertRaisesRegex(ValueError, "it has 'colours'", model, colors=A)
        self.assertRaisesRegex(ValueError, "size 3 along axis 1", model, colours=A.T)


needs.main_with_device()
